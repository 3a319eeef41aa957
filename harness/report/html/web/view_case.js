// One case: a chosen result with its logs and scripts, and the history around it.

const MOST_MARKS = 12;
const MOST_TURNS = 8;

function seriesName(sighting) {
  return sighting.boundary ? `${sighting.label}: ${sighting.boundary}` : sighting.label;
}

function sightingAddress(subject, sighting) {
  const { run, label, boundary } = sighting;
  return address("case", { name: subject.name, run, env: label, boundary, mark: subject.mark });
}

// The worst of the latest results that the address allows.
function chooseSighting(sightings, { run, env, boundary }) {
  const allowed = sightings.filter(
    (each) =>
      (!run || each.run === Number(run)) &&
      (!env || each.label === env) &&
      (!boundary || each.boundary === boundary),
  );
  const latest = allowed.filter((each) => each.run === allowed.at(-1).run);
  return required(latest.sort((a, b) => worstFirst(a.state, b.state))[0], "such result");
}

async function loadSubject(parameters) {
  const { name, number } = required(casesByName.get(parameters.name), `case '${parameters.name}'`);
  const [part, { case_texts }, { catalogue }] = await Promise.all(
    [`case-${number}`, `texts-${number}`, "environments"].map(loadPart),
  );
  const sightings = part.case_history;
  const chosen = chooseSighting(sightings, parameters);
  const series = groupBy(sightings, seriesName);
  const own = series.get(seriesName(chosen));
  // An environment that was seen once has no past, so it is set against the others of its run.
  const isAcross = own.length === 1 && runsById.get(chosen.run).kind !== "night";
  const peers = sightings.filter(
    (each) => each.run === chosen.run && each.boundary === chosen.boundary,
  );
  const ids = new Set(sightings.map((sighting) => sighting.bisection));
  const bisections = report.bisections.filter((each) => each.case === name || ids.has(each.id));
  return {
    name,
    catalogue,
    sightings,
    chosen,
    series,
    isAcross,
    bisections,
    culprits: new Set(bisections.flatMap((bisection) => bisection.culprits)),
    line: isAcross ? peers : own,
    labelRun: runLabeller(own.map((sighting) => runsById.get(sighting.run))),
    mark: parameters.mark,
    texts: new Map(case_texts.map((text) => [text.id, text.content])),
    revision: {
      ...revisionsById.get(chosen.revision),
      ...part.case_revisions.find((revision) => revision.id === chosen.revision),
    },
  };
}

function measures(ms, kib, metric) {
  return [
    metric != null && `metric ${figure(metric)}`,
    ms != null && duration(ms / 1000),
    kib && `${memory(kib)} at peak`,
  ]
    .filter(Boolean)
    .join(", ");
}

function sightingSpot(subject, sighting, changes = []) {
  const { state, ms, kib, metric } = sighting;
  const run = runsById.get(sighting.run);
  return {
    sighting,
    changes,
    state,
    chosen: sighting === subject.chosen,
    // A year has thousands of spots, and few are ever pointed at.
    get href() {
      return sightingAddress(subject, sighting);
    },
    get name() {
      return subject.isAcross ? sighting.label : subject.labelRun(run);
    },
    tip: () => [
      el("b", {}, `${runTitle(run)}, ${sighting.label}`),
      `${stateWords(state)} on ${revisionsById.get(sighting.revision).target}`,
      measures(ms, kib, metric),
      ...changes.slice(0, 5).map(changeText),
      changes.length > 5 ? `and ${changes.length - 5} more` : "",
    ],
  };
}

// The results along the line, each with what changed since the last that had an environment.
// The packages that a bisection of this case has blamed come first.
function linePoints(subject) {
  const blamed = (change) => subject.culprits.has(change.name);
  let before = null;
  return subject.line.map((sighting) => {
    const changes = before
      ? manifestChanges(subject.catalogue, before.manifest, sighting.manifest)
      : [];
    const point = {
      ...sightingSpot(
        subject,
        sighting,
        changes.sort((a, b) => blamed(b) - blamed(a)),
      ),
      before,
    };
    if (sighting.manifest) before = sighting;
    return point;
  });
}

// How much a result differs from the one before: most if its state does, then by its measures.
function upheaval({ sighting, before }) {
  const factor = (a, b) => (a && b ? Math.max(a / b, b / a) : 1);
  if (sighting.status !== before.status) return 100;
  return Math.max(factor(sighting.ms, before.ms), factor(sighting.kib, before.kib));
}

// The changes of one package if one was asked for; else all, or if they are many, those that mattered.
function addMarks(points, { mark: name, culprits }) {
  const changed = points.filter((point) => point.changes.length > 0);
  for (const point of changed) {
    const change = point.changes.find((each) => !name || each.name === name);
    const weight = upheaval(point);
    if (!change || (!name && changed.length > MOST_MARKS && weight < 1.3)) continue;
    const others = name ? 0 : point.changes.length - 1;
    const release = change.to_build ? changeSides(change)[1] : "removed";
    const text = `${change.name} ${release}${others ? ` +${others}` : ""}`;
    point.mark = {
      weight,
      text: others && !culprits.has(change.name) ? `${others + 1} changes` : text,
    };
  }
}

function plots(subject, points) {
  const values = (key, scale) =>
    points.map(({ sighting }) => (sighting[key] == null ? null : sighting[key] / scale));
  const names = distinct(
    points.flatMap((point) => point.changes.map((change) => change.name)),
  ).sort();
  const options = [["", "Mark version changes"], ...names.map((name) => [name, `Mark ${name}`])];
  const mark = (name) =>
    location.replace(sightingAddress({ ...subject, mark: name }, subject.chosen));

  addMarks(points, subject);
  return [
    el(
      "div",
      { class: "spread" },
      el(
        "h3",
        {},
        subject.isAcross ? "Across the environments of this run" : seriesName(subject.chosen),
      ),
      names.length > 0 && chooser("Version changes to mark", options, subject.mark, mark),
    ),
    plot("Time", "s", points, values("ms", 1000)),
    plot("Peak memory", "MiB", points, values("kib", 1024)),
    plot("The case's own metric", "", points, values("metric", 1)),
  ];
}

function strips(subject) {
  const runs = distinct(subject.sightings.map((sighting) => sighting.run));
  const rows = [...subject.series].map(([name, sightings]) => {
    const byRun = indexBy(sightings, (sighting) => sighting.run);
    const href = sightingAddress(subject, byRun.get(subject.chosen.run) ?? sightings.at(-1));
    const current = name === seriesName(subject.chosen) && "true";
    return [
      el("a", { href, title: name, "aria-current": current, "data-focus": `series ${name}` }, name),
      stateStrip(runs.map((run) => byRun.get(run) && sightingSpot(subject, byRun.get(run)))),
    ];
  });
  return [
    el("div", { class: "strips" }, rows),
    stateLegend(subject.sightings.map((each) => each.state)),
  ];
}

// It stands above all that changes from result to result, so that it stays under the pointer.
function stepper(points) {
  const at = points.findIndex((point) => point.chosen);
  const step = (text, key, point) =>
    point
      ? el(
          "a",
          { class: "button", href: point.href, "data-focus": text, "aria-keyshortcuts": key },
          text,
        )
      : el("span", { class: "button", "aria-disabled": "true" }, text);
  return el(
    "div",
    { class: "chips stepper" },
    step("← Previous", "ArrowLeft", points[at - 1]),
    step("Next →", "ArrowRight", points[at + 1]),
  );
}

// The latest results that differ from the one before them.
function turningPoints(points) {
  const turns = points.filter(
    ({ state }, i) => i > 0 && state !== points[i - 1].state && !isCalm(state),
  );
  const item = ({ state, href, name }) =>
    el("a", { class: `chip ${state}`, href, "data-focus": href }, `${name} ${stateWords(state)}`);
  return (
    turns.length > 0 && [
      el("h3", {}, "Turning points"),
      el("div", { class: "chips turns" }, turns.slice(-MOST_TURNS).map(item)),
    ]
  );
}

// That run need not be the one before: versions can go back to what they were.
function describeReuse(run) {
  const name = run ? runName(run) : "An earlier run";
  return `${name} had the same case and the same versions, so its result was used again.`;
}

function resultCard(subject, points) {
  const { chosen, revision } = subject;
  const run = runsById.get(chosen.run);
  const bisection = bisectionsById.get(chosen.bisection);
  const hasTests = report.suite_nights.some(
    (night) => night.run === run.id && night.suite === subject.name,
  );
  const column = { run: run.id, env: chosen.label };
  const { before, changes } = points.find((point) => point.chosen);
  const message = chosen.of_twin
    ? `Its twin: ${chosen.twin_message ?? chosen.twin_status}`
    : chosen.message;
  const isDetailNew =
    chosen.detail &&
    (chosen.of_twin ? !chosen.detail.endsWith(chosen.twin_message) : chosen.detail !== message);
  const notes = JSON.parse(subject.texts.get(chosen.notes) ?? "[]");
  const remarks = [
    chosen.ran_in && describeReuse(runsById.get(chosen.ran_in)),
    chosen.cold && "It was the first run after an install, which is slower.",
    before &&
      before.revision !== chosen.revision &&
      "The case had changed since the result before.",
    ...notes,
  ].filter(Boolean);

  return card(
    [badge(chosen.state), ` ${chosen.boundary ? "where it" : "in"} ${seriesName(chosen)}`],
    messageBox(chosen.state, message),
    isDetailNew ? el("p", {}, shortenPaths(chosen.detail)) : null,
    facts([
      ["When", link(address("grid", column), runTitle(run))],
      ["Target", [targetTag(revision), " ", revision.target_title]],
      ["Tests", hasTests && link(address("tests", column), "Each with its own result")],
      ["Took", measures(chosen.ms, chosen.kib)],
      ["Metric", chosen.metric != null && String(chosen.metric)],
      ["Since", chosen.since && chosen.state !== "new" && day(chosen.since)],
      ["Bisection", bisection && bisectionLink(bisection)],
      ["No cause yet", chosen.unexplained],
      ["Notes", remarks.length > 0 && remarks.map((remark) => el("div", {}, remark))],
    ]),
    changes.length > 0 && [
      el(
        "h3",
        {},
        subject.isAcross
          ? `Changed from ${before.label}`
          : `Changed since ${runName(runsById.get(before.run)).toLowerCase()}`,
      ),
      changeList(changes, 6),
      el("p", {}, link(compareAddress(before, chosen), "Compare the two")),
    ],
    !subject.isAcross && turningPoints(points),
  );
}

function logSection(subject, isTwin) {
  const field = (name) => subject.chosen[isTwin ? `twin_${name}` : name];
  if (!field("status")) return null;

  const { run, label } = subject.chosen;
  const text = field("log") ? subject.texts.get(field("log")) : "";
  const words = ["lastgood", "logs", runId(runsById.get(run)), subject.name, "--env", label];
  const command = [...words, ...(isTwin ? ["--twin"] : [])].map(shellWord).join(" ");
  return el(
    "details",
    { open: !isTwin || field("status") !== "pass" },
    el(
      "summary",
      {},
      isTwin ? "Its twin " : "The case ",
      badge(field("status")),
      " ",
      el("small", {}, measures(field("ms"), field("kib"))),
    ),
    text === undefined
      ? copyable("To stay small, the report left this log out. The store has it.", command)
      : logView(text, field("status") === "fail" && field("message")),
  );
}

function scriptsCard({ revision, chosen, texts }) {
  const failure = (status, log, message) =>
    status === "fail" && message && { log: texts.get(log) ?? "", message };
  if (revision.failing == null) return null;
  return card(
    revision.twin == null ? "The script" : "The script beside its twin",
    facts([
      ["Workaround", revision.workaround],
      ["Source", webLink(revision.source, revision.source) ?? revision.source],
    ]),
    scriptsView(
      revision,
      failure(chosen.status, chosen.log, chosen.message),
      failure(chosen.twin_status, chosen.twin_log, chosen.twin_message),
    ),
  );
}

async function caseView(parameters) {
  const subject = await loadSubject(parameters);
  const { name, revision, bisections } = subject;
  const points = linePoints(subject);
  const logs = [logSection(subject, false), logSection(subject, true)];

  return [
    hero(
      points.length > 1 && stepper(points),
      name,
      revision.title && revision.title !== name ? el("p", { class: "lede" }, revision.title) : null,
    ),
    el(
      "div",
      { class: "case" },
      resultCard(subject, points),
      card("History", strips(subject), points.length > 1 && plots(subject, points)),
    ),
    logs.some(Boolean) && card("Logs", logs),
    scriptsCard(subject),
    bisections.length > 0 && card("Its bisections", bisectionTable(bisections)),
  ];
}
