// The runs of a bisection: a picture of its progress, and each trial with its log.

const PURPOSES = new Map([
  ["ends", "try the ends"],
  ["history", "find the commit"],
  ["packages", "find the package"],
  ["releases", "find the release"],
  ["context", "test the context"],
  ["confirm", "confirm"],
  ["pin", "verify the pin"],
  ["fix", "find the fix"],
  ["control", "check the good end"],
]);
const MOST_NUMBERED_BARS = 48;

// Trials in a row with one purpose.
function phasesOf(trials) {
  const phases = [];
  for (const trial of trials) {
    if (phases.at(-1)?.[0].purpose === trial.purpose) phases.at(-1).push(trial);
    else phases.push([trial]);
  }
  return phases;
}

function trialLabel(trial) {
  return trial.script === "twin" ? `${trial.label} (twin)` : trial.label;
}

// In a suite, one message would stand for tests that may fail in other ways.
function trialFinding({ tests, signature, reason }) {
  if (tests?.run > 1 || (tests && !signature))
    return `${tests.failed} of ${plural(tests.run, "test")} failed`;
  return signature && shortenPaths(reason ?? signature);
}

// On a logarithmic scale, so that each halving is a step of about the same size.
function funnel(trials, open) {
  const most = Math.max(1, ...trials.map((trial) => trial.suspects));
  const bar = (trial) =>
    el(
      "span",
      {
        class: `${trial.tone} ${trial.script}`,
        style: `height: ${Math.max(6, (100 * Math.log1p(trial.suspects)) / Math.log1p(most))}%`,
        onpointermove: (event) =>
          showTip(event, [
            el("b", {}, trialLabel(trial)),
            `${trial.words}, with ${plural(trial.suspects, "suspect")}`,
            trial.detail ?? "",
          ]),
        onpointerleave: hideTip,
        onclick: () => open(trial),
      },
      trials.length <= MOST_NUMBERED_BARS && el("b", {}, trial.suspects || ""),
    );
  const phases = phasesOf(trials).map((phase) =>
    el(
      "div",
      { style: `flex-grow: ${phase.length}; min-width: ${phase[0].purpose.length * 7}px` },
      el("div", { class: "bars" }, phase.map(bar)),
      el("small", { title: PURPOSES.get(phase[0].purpose) }, phase[0].purpose),
    ),
  );
  return el(
    "figure",
    {},
    el("div", { class: "funnel", "aria-hidden": "true" }, phases),
    el(
      "figcaption",
      { class: "spread" },
      "Changes still under suspicion at each trial",
      legend([
        ["pass", "passed"],
        ["fail", "failed"],
        ["untestable", "not counted"],
        ["twin", "the twin"],
      ]),
    ),
  );
}

// The journal has the runs of a script in an environment in the order of their trials.
function recordOf(id, { result, logs }, trial) {
  const alike = result.trials.filter(
    (each) => each.environment === trial.environment && each.script === trial.script,
  );
  return logs[`${id}.${trial.environment}`]?.[trial.script][alike.indexOf(trial)];
}

function trialLog(id, trial) {
  const twin = trial.script === "twin" ? " --twin" : "";
  const command = `lastgood logs bisection:${id} trial:${trial.environment}${twin}`;
  return [
    messageBox(trial.status, trial.reason),
    trial.record?.clipped && copyable("This is the end of the log. To print the rest:", command),
    trial.record
      ? logView(trial.record.log, trial.status === "fail" && trial.reason)
      : el("p", { class: "quiet" }, "It left no log."),
  ];
}

// What the run was judged by. Its seconds could contradict a verdict on its metric or its memory.
function trialCost(trial, judgedBy) {
  if (judgedBy === "metric") return trial.metric == null ? "" : figure(trial.metric);
  if (judgedBy === "peak memory") return trial.record?.kib ? memory(trial.record.kib) : "";
  return duration(trial.seconds);
}

// Why the bisection's count of runs is not that of the trials, if it is not.
function explainRunCount({ runs, trials }) {
  const unstarted = trials.filter((trial) => trial.record?.started === false).length;
  const unlisted = runs - (trials.length - unstarted);
  const reasons = [
    unstarted > 0 &&
      `In ${plural(unstarted, "trial")} the case could not start, which is not counted as a run.`,
    unlisted > 0 &&
      `Not listed: ${plural(unlisted, "run")} with only the case's requirements installed, ` +
        "before the whole environments were tried, or with the code of the good commit.",
  ].filter(Boolean);
  return reasons.length > 0 && el("p", { class: "quiet" }, reasons.join(" "));
}

function searchCard(id, part) {
  const { trials } = part.result;
  const judgedBy = trials.find((trial) => trial.measured)?.measured.what;
  trials.forEach((trial, i) => {
    const isOther = !trial.tests && part.other_failures.includes(i);
    trial.record = recordOf(id, part, trial);
    trial.tone = isOther || trial.taken_back ? "untestable" : trial.status;
    trial.words = isOther ? "another failure" : trial.status;
    trial.detail = trial.measured?.text ?? trialFinding(trial);
    if (trial.taken_back) trial.words = "discarded";
  });

  const rows = new Map(
    trials.map((trial) => [
      trial,
      folded(
        [
          el("code", {}, `trial:${trial.environment}`),
          quiet(PURPOSES.get(trial.purpose)),
          el("span", {}, trialLabel(trial), trial.detail && el("small", {}, trial.detail)),
          badge(trial.tone, trial.words),
          quiet(trialCost(trial, judgedBy)),
        ],
        () => trialLog(id, trial),
      ),
    ]),
  );
  const open = (trial) => {
    rows.get(trial).open = true;
    rows.get(trial).firstChild.focus();
  };
  return (
    trials.length > 0 &&
    card(
      ["The search ", el("small", {}, plural(trials.length, "trial"))],
      explainRunCount(part.result),
      funnel(trials, open),
      el("div", { class: "trials" }, [...rows.values()]),
    )
  );
}
