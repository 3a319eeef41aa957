// The failing script beside its twin, with what differs marked.

const PYTHON_KEYWORDS =
  "and as assert break class continue def del elif else except False finally for from if import " +
  "in is lambda None not or pass raise return True try while with yield";
const PYTHON_TOKEN = new RegExp(
  [
    /(?<comment>#.*)/.source,
    /(?<string>"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    `(?<keyword>\\b(?:${PYTHON_KEYWORDS.replaceAll(" ", "|")})\\b)`,
    /(?<number>\b\d[\w.]*)/.source,
    /\w+|[\s\S]/.source,
  ].join("|"),
  "g",
);
const MOST_PAIRS_TO_ALIGN = 4e6;

// For each line, its nodes.
function highlightPython(source) {
  const lines = [[]];
  for (const token of source.matchAll(PYTHON_TOKEN)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name]);
    token[0].split("\n").forEach((text, i) => {
      if (i > 0) lines.push([]);
      lines.at(-1).push(kind ? el("span", { class: kind }, text) : text);
    });
  }
  return lines;
}

// The [i, j] of a longest common subsequence.
function commonLines(a, b) {
  if (a.length * b.length > MOST_PAIRS_TO_ALIGN) {
    return a.flatMap((line, i) => (line === b[i] ? [[i, i]] : []));
  }
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] =
        a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const pairs = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) pairs.push([i++, j++]);
    else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return pairs;
}

// Rows of {lines: [i, j], same}, with null for a side that has no line there.
function alignLines(a, b) {
  const rows = [];
  let i = 0;
  let j = 0;
  for (const [nextI, nextJ] of [...commonLines(a, b), [a.length, b.length]]) {
    while (i < nextI || j < nextJ) {
      rows.push({ lines: [i < nextI ? i++ : null, j < nextJ ? j++ : null], same: false });
    }
    if (i < a.length) rows.push({ lines: [i++, j++], same: true });
  }
  return rows;
}

function scriptColumn({ file, caption, source, failure }, side, rows) {
  const code = highlightPython(source);
  const raised = failure ? failingScriptLine(failure, file) : 0;
  const lines = rows.map(({ lines: { [side]: line }, same }) => {
    if (line === null) return el("span", { class: "filler" });
    const classes = [same ? "" : "differs", line + 1 === raised ? "raised" : ""];
    return el("span", { class: classes.join(" ") }, code[line], "\n");
  });
  const where = raised ? `; it failed at line ${raised}` : "";
  return el(
    "figure",
    { class: side === 0 ? "bad" : "good" },
    el("figcaption", {}, el("b", {}, file), " ", quiet(caption, where)),
    el("pre", {}, lines),
  );
}

// A failure is the {log, message} of that script's run, if it failed.
function scriptsView(revision, failure, twinFailure) {
  // A lone script is a case of its own name.
  const file = /[^/]+\.py$/.exec(revision.name)?.[0] ?? "failing.py";
  const scripts = [
    {
      file,
      caption: "the case",
      source: revision.failing?.trimEnd(),
      failure,
    },
    {
      file: "working.py",
      caption: "its twin",
      source: revision.twin?.trimEnd(),
      failure: twinFailure,
    },
  ].filter((script) => script.source != null);
  const lines = scripts.map((script) => script.source.split("\n"));
  const rows = alignLines(lines[0], lines.at(-1));
  const columns = scripts.map((script, side) => scriptColumn(script, side, rows));
  return el("div", { class: "scripts", style: `--rows: ${rows.length}` }, columns);
}
