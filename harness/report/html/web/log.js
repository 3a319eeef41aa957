// A log, with the line that tells the failure marked.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with an escape
const TERMINAL_COMMAND = /\x1b\[[0-9;?]*[A-Za-z]/g;

// As a terminal would leave them: without colours, and with only the end of a progress bar.
function logLines(text) {
  return text
    .replace(TERMINAL_COMMAND, "")
    .trimEnd()
    .split(/\r*\n/)
    .map((line) => line.slice(line.lastIndexOf("\r") + 1));
}

// The last line with the message. That may have been shortened, or given the name of its type.
function findFailingLine(lines, message) {
  const first = message.split("\n")[0].trim();
  const clues = [first, first.slice(0, 60), first.replace(/^[\w.]+: /, "").slice(0, 60)];
  for (const clue of clues.filter(Boolean)) {
    const found = lines.findLastIndex((line) => line.includes(clue));
    if (found >= 0) return found;
  }
  return lines.findLastIndex((line) =>
    /^([\w.]+(Error|Exception)\b|Fatal Python error)/.test(line),
  );
}

// `failure` is the message of a run that failed.
function logView(text, failure) {
  if (!text.trim()) return el("p", { class: "quiet" }, "It printed nothing.");

  const lines = logLines(text);
  const failing = failure ? findFailingLine(lines, failure) : -1;
  const rows = lines.map((line, i) => el(i === failing ? "mark" : "span", {}, `${line}\n`));
  const view = el("pre", { class: "log", tabindex: 0 }, rows);
  const reveal = new ResizeObserver(() => {
    if (view.clientHeight === 0) return;
    view.scrollTop = (rows[failing] ?? rows.at(-1)).offsetTop - view.clientHeight * 0.6;
    reveal.disconnect();
  });
  reveal.observe(view);
  return view;
}

// The number of the innermost line of a script on the last traceback, or 0.
function failingScriptLine(log, file) {
  const frames = [...log.matchAll(/File "(?:[^"]*\/)?([^"/]+)", line (\d+)(,?)/g)].filter(
    (frame) => frame[1] === file,
  );
  // After a crash Python lists the innermost frame first, and writes no comma.
  const frame = frames.at(-1)?.[3] ? frames.at(-1) : frames[0];
  return Number(frame?.[2] ?? 0);
}
