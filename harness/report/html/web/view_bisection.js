// The list of bisections, and one of them as a picture with its evidence.

const PURPOSES = new Map([
  ["ends", "try the ends"],
  ["history", "find the commit"],
  ["packages", "find the package"],
  ["releases", "find the release"],
  ["context", "clear the context"],
  ["confirm", "confirm"],
  ["pin", "verify the pin"],
  ["fix", "find the fix"],
  ["control", "check the good end"],
]);
const MOST_NUMBERED_BARS = 48;
const FIRST_LISTED = 5;
const MORE_LISTED = 100;

function bisectionLink({ id, tone, headline }) {
  return el("a", { class: `dotted ${tone}`, href: address("bisection", { id }) }, headline);
}

function bisectionTable(bisections) {
  return table(
    ["Finding", "Target", "Runs", "When"],
    bisections.map((each) => [
      [bisectionLink(each), each.superseded && [" ", quiet("repeated since")]],
      targetTag(each),
      each.runs,
      el("span", { class: "quiet time" }, moment(each.started)),
    ]),
  );
}

function bisectionsView() {
  return [
    hero(null, "Bisections"),
    el("section", { class: "card flush" }, bisectionTable(report.bisections)),
  ];
}

function blameEvidence(id, blame, logs) {
  const { good, bad } = blame.evidence;
  const [from, to] = [good, bad].map((side) => `${id}.${side.environment}`);
  const witness = (tone, verb, count, side) =>
    side.runs > 0 &&
    el(
      "li",
      { class: `dotted ${tone}` },
      `trial:${side.environment} ${verb} `,
      el("b", {}, `${count} of ${side.runs}`),
      side.runs === 1 ? " run" : " runs",
    );
  return el(
    "ul",
    { class: "evidence" },
    witness("good", "passed", good.runs - good.failures, good),
    witness("bad", "failed", bad.failures, bad),
    logs[from] &&
      logs[to] &&
      el("li", {}, link(address("compare", { from, to }), "Compare the two")),
  );
}

function blamedChange(blame) {
  const keys = "last_broken" in blame ? ["last_broken", "first_fixed"] : ["last_good", "first_bad"];
  const [from, to] = keys.map((key) => releaseAt(blame, key));
  return { name: blame.name, from, to };
}

function culpritView(id, blame, logs) {
  const isFix = "last_broken" in blame;
  const change = changeLine(blamedChange(blame), ...(isFix ? ["bad", "good"] : ["good", "bad"]));
  const untestable = blame.releases.filter((release) => release.reason);
  return [
    el(
      "h2",
      { class: "change" },
      change,
      !isFix && blame.first_fixed && el("small", {}, ` fixed in ${blame.first_fixed}`),
    ),
    releaseLine(blame),
    blame.untested.length > 0 &&
      notice(
        `${blame.untested.join(", ")} in between could not be judged, so the change may lie there.`,
      ),
    blameEvidence(id, blame, logs),
    untestable.length > 0 &&
      folded(`Why ${plural(untestable.length, "release")} could not be judged`, () =>
        facts(untestable.map((release) => [release.version, release.reason])),
      ),
  ];
}

function stageList(stages) {
  return facts(
    stages.map(({ from, to, signature, message }) => [
      from === to ? from : `${from} to ${to}`,
      el("code", {}, message ?? signature),
    ]),
  );
}

// A suite may have thousands, so each click adds only the next hundred.
function testIdList(ids, noun = "test") {
  const list = el("ul", { class: "test-ids" });
  const more = el("button", { type: "button", onclick: () => extend(MORE_LISTED) });
  const extend = (count) => {
    const shown = list.children.length;
    list.append(...ids.slice(shown, shown + count).map((id) => el("li", {}, id)));
    const left = ids.length - list.children.length;
    more.textContent = `Show more (${plural(left, noun)} left)`;
    if (left === 0) more.remove();
  };
  const box = el("div", {}, list, more);
  extend(FIRST_LISTED);
  return box;
}

function testsCard(heading, groups) {
  const count = groups.reduce((sum, group) => sum + group.tests.length, 0);
  return (
    count > 0 &&
    card(
      [`${heading} `, el("small", {}, plural(count, "test"))],
      groups.map(({ reason, tests }) => [el("p", {}, `${reason}.`), testIdList(tests)]),
    )
  );
}

function causeCard(id, { result, logs }, cause, i) {
  const culprits = cause.changes.filter((blame) => blame.role === "culprit");
  const coupled = cause.changes.filter((blame) => blame.role === "coupled");
  const heading = [
    result.verdict === "fixed" ? "The fix" : "Cause",
    result.causes.length > 1 && ` ${i + 1} of ${result.causes.length}`,
    culprits.length > 1 && `: ${culprits.length} changes together`,
    result.noise && `, ${percent(cause.confidence)} sure`,
  ];
  return card(
    null,
    eyebrow(result.verdict === "fixed" ? "good" : "bad", heading),
    el("p", { class: "message bad" }, cause.message ?? cause.signature),
    cause.location &&
      el(
        "p",
        { class: "location" },
        "At ",
        el("code", {}, cause.location),
        cause.statement && [": ", el("code", {}, cause.statement)],
      ),
    culprits.map((blame) => culpritView(id, blame, logs)),
    cause.tests.length > 0 && [
      el("h3", {}, `It breaks ${plural(cause.tests.length, "test")}`),
      testIdList(cause.tests),
    ],
    coupled.length > 0 && [
      el(
        "h3",
        {},
        coupled.some((blame) => blame.fell)
          ? "The resolver falls back to make room for that"
          : "Cannot move apart from that",
      ),
      changeList(coupled.map(blamedChange)),
    ],
    cause.commit &&
      el(
        "p",
        {},
        "It came with commit ",
        el("code", {}, cause.commit.id.slice(0, 12)),
        `: ${cause.commit.summary}`,
      ),
    cause.stages.length > 0 && [el("h3", {}, "How it failed on the way"), stageList(cause.stages)],
    cause.context.length > 0 && [
      el("h3", {}, "Needed to get there, but no cause"),
      changeList(cause.context),
    ],
  );
}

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
  return signature && (reason ?? signature);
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
      { style: `flex-grow: ${phase.length}` },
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
        ["untestable", "told nothing"],
        ["twin", "the twin"],
      ]),
    ),
  );
}

// The journal has the runs of a script in an environment in the order of their trials.
function trialLog(id, { result, logs }, trial) {
  const alike = result.trials.filter(
    (each) => each.environment === trial.environment && each.script === trial.script,
  );
  const text = logs[`${id}.${trial.environment}`]?.[trial.script][alike.indexOf(trial)];
  return [
    trial.reason ? el("p", { class: `message ${trial.status}` }, trial.reason) : null,
    text == null
      ? el("p", { class: "quiet" }, "It left no log.")
      : logView(text, trial.status === "fail" && trial.reason),
  ];
}

function searchCard(id, part) {
  const { trials } = part.result;
  trials.forEach((trial, i) => {
    const isOther = !trial.tests && part.other_failures.includes(i);
    trial.tone = isOther || trial.taken_back ? "untestable" : trial.status;
    trial.words = isOther ? "another failure" : trial.status;
    trial.detail = trial.measured?.text ?? trialFinding(trial);
    if (trial.taken_back) trial.words = "taken back";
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
          quiet(duration(trial.seconds)),
        ],
        () => trialLog(id, part, trial),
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
      funnel(trials, open),
      el("div", { class: "trials" }, [...rows.values()]),
    )
  );
}

function questionCard(result) {
  const { noise } = result;
  const routine = result.notes.filter((note) => !result.caveats.includes(note));
  const lines = (notes) => notes.map((note) => el("div", {}, note));
  return card(
    "What was asked",
    facts([
      [
        "Case",
        casesByName.has(result.case) ? link(cellAddress(result.case), result.case) : result.case,
      ],
      ["Good", result.good],
      ["Bad", result.bad],
      ["Broken", result.broken],
      ["Fixed", result.fixed],
      ["Target", [targetTag(result), " ", result.target_title]],
      [
        "Narrowed",
        result.narrowed && "Only what the case requires was installed, not the whole environments.",
      ],
      [
        "Noise",
        noise &&
          `${percent(noise.good_failure_rate)} of good runs failed, and ${percent(noise.bad_failure_rate)} of bad ones.`,
      ],
      [
        "Notes",
        result.notes.length > 0 && [
          lines(result.caveats),
          routine.length > 0 &&
            folded(plural(routine.length, "routine note"), () => lines(routine)),
        ],
      ],
    ]),
  );
}

function actionsCard({ result, pin, pin_caption, bug_report }) {
  return card(
    "What to do",
    pin ? copyable(pin_caption, pin) : null,
    result.command ? copyable("Repeat this bisection", result.command) : null,
    bug_report ? copyable("A bug report for upstream, in Markdown", bug_report) : null,
  );
}

async function bisectionView(parameters) {
  const entry = required(bisectionsById.get(Number(parameters.id)), `bisection ${parameters.id}`);
  const part = await loadPart(`bisection-${entry.id}`);
  const { result } = part;
  const effort = `${plural(result.runs, "run")} in ${duration(result.seconds)}, ${moment(entry.started)}`;
  const listed = (heading, changes) => changes.length > 0 && card(heading, changeList(changes, 12));

  return [
    hero(
      eyebrow(entry.tone, `bisection:${entry.id} · ${effort}`),
      entry.headline,
      result.reason ? el("p", { class: "lede" }, result.reason) : null,
    ),
    el(
      "div",
      { class: "bisection" },
      el(
        "div",
        {},
        result.causes.map((cause, i) => [causeCard(entry.id, part, cause, i), sequelCards(cause)]),
        testsCard("No cause", result.unexplained_reasons),
        testsCard("Set aside", [
          { reason: `They fail in ${result.good} too`, tests: result.already_failing },
        ]),
        listed("Still under suspicion", result.suspects),
        listed("Different too, but could not be swapped", result.untested_suspects),
        searchCard(entry.id, part),
      ),
      el("div", {}, actionsCard(part), questionCard(result)),
    ),
  ];
}
