// What `upstream` and `reduce` found after a bisection.

const DIFF_TONES = new Map([
  ["+", "good"],
  ["-", "bad"],
]);

function hunkView({ file, function: name, diff }) {
  const lines = diff.trimEnd().split("\n");
  return el(
    "figure",
    { class: "hunk" },
    el("figcaption", {}, el("code", {}, file), name && [", in ", el("code", {}, name)]),
    el(
      "pre",
      { tabindex: 0 },
      lines.map((line) => el("span", { class: DIFF_TONES.get(line[0]) }, `${line}\n`)),
    ),
  );
}

function upstreamLinks(upstream) {
  const links = [
    webLink(upstream.commit_link, "The commit"),
    webLink(upstream.pull_request_link, "Its pull request"),
    webLink(upstream.comparison_link, "Both releases"),
  ].filter(Boolean);
  return (
    links.length > 0 &&
    el(
      "ul",
      { class: "evidence" },
      links.map((each) => el("li", {}, each)),
    )
  );
}

// As upstream_claim() words it.
function linesClaim({ lines, hunks, state, taken_back, fewest }) {
  const among = state === "wheels" ? " between the wheels" : "";
  const chosen = `${lines.length} of ${plural(hunks, "hunk")}${among}`;
  const claim = taken_back
    ? `Reverting ${chosen} is enough to restore the old behaviour`
    : `Applying ${chosen} is enough to cause the new behaviour`;
  return fewest ? claim : `${claim}; fewer may be enough`;
}

function upstreamCard(upstream) {
  const { commit, candidates, lines } = upstream;
  return card(
    [`Upstream of ${upstream.name} `, el("small", {}, plural(upstream.runs, "run"))],
    commit &&
      el("p", { class: "location" }, el("code", {}, commit.slice(0, 8)), " ", upstream.subject),
    upstream.reason && el("p", {}, `${upstream.reason}.`),
    candidates.length > 0 &&
      folded(`A range of ${plural(candidates.length, "commit")}`, () =>
        testIdList(candidates, "commit"),
      ),
    upstreamLinks(upstream),
    lines.length > 0 && el("h3", {}, linesClaim(upstream)),
    lines.map(hunkView),
  );
}

function reductionCard(reduced) {
  const size = `${plural(reduced.lines_after, "line")}, from ${reduced.lines_before}`;
  return card(
    ["Minimal case ", el("small", {}, size)],
    copyable(`${reduced.folder}/failing.py`, reduced.script),
    reduced.twin && copyable(`${reduced.folder}/working.py`, reduced.twin),
    reduced.files.length > 0 && el("p", {}, `It needs ${reduced.files.join(", ")}.`),
    reduced.cut_short &&
      el("p", {}, "The reduction stopped early, so the case may shrink further."),
  );
}

function sequelCards({ changes, reduced }) {
  return [
    changes.map(({ upstream }) => upstream && upstreamCard(upstream)),
    reduced && reductionCard(reduced),
  ];
}
