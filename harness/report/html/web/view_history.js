// Every night and run.

const FEWEST_TREND_SPOTS = 30;
const NIGHT_VERDICTS = new Map([
  ["regressed", { tone: "bad", words: "regressed" }],
  ["outage", { tone: "unsure", words: "outage" }],
  ["nothing_judged", { tone: "unsure", words: "nothing judged" }],
  ["green", { tone: "good", words: "green" }],
]);

function runVerdict(run) {
  const states = countsOf(run).map((count) => count.state);
  if (NIGHT_VERDICTS.has(run.verdict)) return NIGHT_VERDICTS.get(run.verdict);
  if (!run.finished) return { tone: "unsure", words: "did not finish" };
  if (states.every((state) => state === "untestable")) return NIGHT_VERDICTS.get("nothing_judged");
  return states.includes("new_failure") || states.includes("unexpected_pass")
    ? { tone: "bad", words: "unexpected" }
    : { tone: "good", words: "as expected" };
}

function unrestOf(run) {
  return countsOf(run).filter(({ state }) => !isCalm(state));
}

function tallyText(run) {
  return countsOf(run)
    .map(({ state, count }) => `${count} ${stateWords(state, count)}`)
    .join(", ");
}

// A stack of the results that did not simply pass, above a bar for the verdict.
function trendColumn(run, x, width, floor, heightOf) {
  const bar = (tone, y, height) => svg("rect", { class: tone, x, y, width, height });
  let top = floor;
  const stack = unrestOf(run).map(({ state, count }) => {
    top -= heightOf(count);
    return bar(state, top, Math.max(heightOf(count), 1));
  });
  return [stack, bar(runVerdict(run).tone, floor + 4, 5)];
}

function trendChart(runs) {
  const totals = runs.map((run) => unrestOf(run).reduce((sum, { count }) => sum + count, 0));
  const most = Math.max(1, ...totals);
  const spots = runs.map((run) => ({
    href: address("grid", { run: run.id }),
    tip: () => [el("b", {}, `${runTitle(run)}: ${runVerdict(run).words}`), tallyText(run)],
  }));
  spots.length = Math.max(spots.length, FEWEST_TREND_SPOTS);

  return drawing(
    { class: "trend", "aria-hidden": "true", ...pointable(spots) },
    (width, height) => {
      const step = width / spots.length;
      const floor = height - 9;
      const heightOf = (count) => (count / most) * floor;
      const columns = runs.map((run, i) =>
        trendColumn(run, i * step, step > 5 ? step - 2 : step, floor, heightOf),
      );
      const track = svg("rect", { class: "track", y: floor + 4, width, height: 5 });
      return svg("svg", { width, height, "shape-rendering": "crispEdges" }, track, columns);
    },
  );
}

function trendCard(nights) {
  if (nights.length < 2) return null;

  const green = nights.filter((night) => night.verdict === "green").length;
  const about = el("small", {}, `${green} green, since ${day(nights[0].started)}`);
  return card(
    [`The last ${nights.length} nights `, about],
    trendChart(nights),
    el(
      "div",
      { class: "spread" },
      el("small", {}, "Cases and suites that did not simply pass, above each night's verdict"),
      stateLegend(nights.flatMap(unrestOf).map(({ state }) => state)),
    ),
  );
}

function finishedNights() {
  return report.runs.filter((run) => run.verdict);
}

function historyView() {
  const rows = report.runs.map((run) => [
    link(address("grid", { run: run.id }), runTitle(run)),
    badge(runVerdict(run).tone, runVerdict(run).words),
    el(
      "div",
      { class: "chips" },
      countsOf(run).map(({ state, count }) =>
        el("span", { class: `chip ${state}` }, el("b", {}, count), " ", stateWords(state, count)),
      ),
    ),
    quiet(run.finished ? duration(run.finished - run.started) : ""),
    el("code", {}, runId(run)),
  ]);
  return [
    hero(null, "Nights and runs"),
    trendCard(finishedNights()),
    el(
      "section",
      { class: "card flush" },
      table(["When", "Verdict", "Cases and suites", "Took", "ID"], rows.reverse()),
    ),
  ];
}
