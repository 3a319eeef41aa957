// The list of bisections, and one of them as a picture with its evidence.

const FIRST_LISTED = 5;
const MORE_LISTED = 100;

// The ID and the ends tell apart those of one case, which may have found the same.
function bisectionLink({ id, tone, headline, bad }) {
  const href = address("bisection", { id });
  return [
    el("a", { class: `dotted ${tone}`, href }, headline),
    " ",
    quiet(`bisection:${id}, in ${bad}`),
  ];
}

function bisectionTable(bisections) {
  return table(
    ["Finding", "Target", "Runs", "When"],
    bisections.map((each) => [
      [bisectionLink(each), each.superseded && quiet(", repeated since")],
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
  const sides = [good, bad].map((side) => ({ manifest: `${id}.${side.environment}` }));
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
    sides.every((side) => logs[side.manifest]) &&
      el("li", {}, link(compareAddress(...sides), "Compare the two")),
  );
}

function blamedChange(blame) {
  const keys = "last_broken" in blame ? ["last_broken", "first_fixed"] : ["last_good", "first_bad"];
  const [from, to] = keys.map((key) => blame[key]);
  return { ...blame, from, to };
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
        `Release${blame.untested.length > 1 ? "s" : ""} ${blame.untested.join(", ")} in between could not be tested, so the change may lie there.`,
      ),
    blameEvidence(id, blame, logs),
    untestable.length > 0 &&
      folded(`Why ${plural(untestable.length, "release")} could not be tested`, () =>
        facts(untestable.map((release) => [release.version, shortenPaths(release.reason)])),
      ),
  ];
}

function stageList(stages) {
  return facts(
    stages.map(({ from, to, signature, message }) => [
      from === to ? from : `${from} to ${to}`,
      el("code", {}, shortenPaths(message ?? signature)),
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
    messageBox("bad", cause.measured?.text ?? cause.message ?? cause.signature),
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
          ? "The resolver downgrades these to make room for it"
          : "These could not be tested separately",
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
    cause.stages.length > 0 && [
      el("h3", {}, "How the releases in between failed"),
      stageList(cause.stages),
    ],
    cause.context.length > 0 && [
      el("h3", {}, "These had to change too, but are not the cause"),
      changeList(cause.context),
    ],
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

function actionsCard({ result, pin, pin_caption, no_pin, bug_report }) {
  return card(
    "What to do",
    pin ? copyable(pin_caption, pin) : no_pin && notice(no_pin),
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
      result.reason ? el("p", { class: "lede" }, shortenPaths(result.reason)) : null,
    ),
    el(
      "div",
      { class: "bisection" },
      el(
        "div",
        {},
        result.causes.map((cause, i) => [causeCard(entry.id, part, cause, i), sequelCards(cause)]),
        testsCard("No cause", result.unexplained_reasons),
        testsCard("Already failing", [
          { reason: `They fail in ${result.good} too`, tests: result.already_failing },
        ]),
        listed("Still under suspicion", result.suspects),
        listed("These differ too, but lastgood cannot change them", result.untested_suspects),
        searchCard(entry.id, part),
      ),
      el("div", {}, actionsCard(part), questionCard(result)),
    ),
  ];
}
