// Any two environments: what differs in them, and in how the cases ended.

const DIRECTION_TONES = { added: "good", removed: "bad", downgraded: "unsure", upgraded: "accent" };

// Each {key, group, name}: those of the runs, and then those of the bisections' trials.
function listEnvironments({ environments, catalogue }) {
  const ofRuns = environments.map(({ label, manifest, run, revision }) => ({
    key: String(manifest),
    group: label,
    run,
    name:
      `from ${moment(runsById.get(run).started)}` +
      (revision ? `, for ${revisionsById.get(revision).name}` : ""),
  }));
  const ofTrials = Object.keys(catalogue.manifests)
    .filter((key) => key.includes("."))
    .map((key) => {
      const [bisection, trial] = key.split(".");
      return { key, group: `bisection:${bisection}`, name: `trial:${trial}` };
    });
  return [...ofRuns, ...ofTrials].filter(({ key }) => Object.hasOwn(catalogue.manifests, key));
}

// The latest change of an environment; or else the first and the last that were run.
function defaultPair(environments) {
  const ofRuns = environments.filter((each) => each.run);
  const candidates = ofRuns.length > 1 ? ofRuns : environments;
  const own = candidates.filter((each) => each.group === candidates.at(-1).group);
  return [own.at(-2) ?? candidates[0], candidates.at(-1)];
}

function environmentPicker(side, environments, chosen, choose) {
  const groups = groupBy(environments, (each) => each.group);
  const own = groups.get(chosen.group);
  return el(
    "fieldset",
    {},
    el("legend", {}, side),
    chooser(
      `${side}: environment`,
      [...groups.keys()].map((group) => [group, group]),
      chosen.group,
      (group) => choose(groups.get(group).at(-1)),
    ),
    chooser(
      `${side}: version`,
      own.map((each) => [each.key, each.name]).reverse(),
      chosen.key,
      (key) => choose(own.find((each) => each.key === key)),
    ),
  );
}

function packageRow({ kind, name, direction, sides }) {
  const version = (side) =>
    !side
      ? quiet("absent")
      : [
          el("code", {}, side.version),
          (direction === "rebuilt" || !side.version) &&
            el("small", {}, [side.source, side.build, side.hash].filter(Boolean).join(" ")),
        ];
  return [
    [el("b", {}, name), kind !== "pypi" && kind !== name && [" ", quiet(kind)]],
    version(sides[0]),
    version(sides[1]),
    direction === "same" ? null : badge(DIRECTION_TONES[direction] ?? "unknown", direction),
  ];
}

function packagesCard(packages) {
  const changes = packages.filter((each) => each.direction !== "same");
  const results = el("div");
  const everything = el("input", { type: "checkbox", onchange: () => draw() });
  const search = searchBox("Search packages", null, () => draw());
  const draw = () => {
    const rows = (everything.checked ? packages : changes).filter((each) =>
      matches(search.value, each.name),
    );
    setChildren(
      results,
      rows.length > 0
        ? table(["Package", "From", "To", "Change"], rows.map(packageRow))
        : el("p", { class: "empty" }, search.value ? "No package matches." : "Nothing differs."),
    );
  };

  draw();
  return card(
    ["Packages ", el("small", {}, `${changes.length} of ${packages.length} differ`)],
    el(
      "div",
      { class: "toolbar" },
      search,
      el("label", {}, everything, " Also those that are the same"),
    ),
    results,
  );
}

// The cells of the first run in that environment, by the name of their case.
async function outcomesIn({ run, group, key }) {
  const { run_columns, run_cells } = await loadPart(`run-${run}`);
  const cells = run_cells.filter(
    (cell) => run_columns[cell.position].label === group && cell.manifest === Number(key),
  );
  return indexBy(
    cells.map((cell) => ({ ...cell, run, label: group })),
    (cell) => revisionsById.get(cell.revision).name,
  );
}

async function outcomesCard(pair) {
  if (!pair.every((side) => side.run)) return null;

  const [from, to] = await Promise.all(pair.map(outcomesIn));
  const shared = [...from.keys()].filter((name) => to.has(name));
  const outcome = (name, cell) => [
    link(cellAddress(name, cell.run, cell.label, cell.boundary), badge(cell.state)),
    " ",
    targetTag(revisionsById.get(cell.revision)),
  ];
  const rows = shared
    .filter((name) => from.get(name).status !== to.get(name).status)
    .map((name) => [el("b", {}, name), outcome(name, from.get(name)), outcome(name, to.get(name))]);
  const about = `${rows.length} of the ${shared.length} that ran in both ended differently`;
  return (
    shared.length > 0 &&
    card(["Cases ", el("small", {}, about)], rows.length > 0 && table(["Case", "From", "To"], rows))
  );
}

function unrecordedNotice(catalogue, pair) {
  const [from, to] = pair.map((side) => catalogue.manifests[side.key].kinds);
  const kinds = [...from, ...to].filter((kind) => from.includes(kind) !== to.includes(kind));
  return (
    kinds.length > 0 &&
    notice(`Not compared, since only one side recorded it: ${kinds.join(", ")}.`)
  );
}

async function compareView(parameters) {
  const part = await loadPart("environments");
  const environments = listEnvironments(part);
  required(environments.length, "environments yet");

  const pair = ["from", "to"].map((side, i) => {
    const alike = environments.filter((each) => each.key === parameters[side]);
    if (!parameters[side]) return defaultPair(environments)[i];
    return required(
      alike.find((each) => each.group === parameters[`${side}_name`]) ?? alike[0],
      "such environment",
    );
  });
  const [from, to] = pair;
  const pairAddress = (a, b) =>
    address("compare", { from: a.key, from_name: a.group, to: b.key, to_name: b.group });

  return [
    hero(null, "Compare environments"),
    el(
      "div",
      { class: "pickers" },
      environmentPicker("From", environments, from, (chosen) =>
        location.assign(pairAddress(chosen, to)),
      ),
      el("a", { class: "button", href: pairAddress(to, from), "data-focus": "swap" }, "Swap"),
      environmentPicker("To", environments, to, (chosen) =>
        location.assign(pairAddress(from, chosen)),
      ),
    ),
    await outcomesCard(pair),
    unrecordedNotice(part.catalogue, pair),
    packagesCard(
      compareManifests(part.catalogue, ...pair.map(({ key }) => part.catalogue.manifests[key])),
    ),
  ];
}
