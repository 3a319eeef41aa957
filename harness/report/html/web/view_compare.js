// Any two environments, of any nights, runs or trials: what differs in them.

const DIRECTION_TONES = { added: "good", removed: "bad", downgraded: "unsure", upgraded: "accent" };

// A side has the `manifest`, and unless it is a trial's, the `run` and its `label` there.
function compareAddress(from, to, filters = {}) {
  const parametersOf = (side, { run, label, manifest }) => ({
    [`${side}_run`]: run,
    [`${side}_env`]: run && label,
    [side]: manifest,
  });
  return address("compare", {
    ...parametersOf("from", from),
    ...parametersOf("to", to),
    ...filters,
  });
}

// Each side with a `name`: those of the runs, and then those of the bisections' trials.
function listEnvironments({ environments, catalogue }) {
  const columns = groupBy(environments, ({ run, label }) => `${run} ${label}`);
  const ofRuns = environments.map(({ run, label, manifest, revision }) => {
    const isOneOfMany = columns.get(`${run} ${label}`).length > 1;
    const user = revisionsById.get(revision)?.name ?? "several cases";
    const name = runTitle(runsById.get(run)) + (isOneOfMany ? `, for ${user}` : "");
    return { run, label, manifest: String(manifest), name };
  });
  const ofTrials = Object.keys(catalogue.manifests)
    .filter((key) => key.includes("."))
    .map((manifest) => {
      const [bisection, trial] = manifest.split(".");
      return { manifest, label: `bisection:${bisection}`, name: `trial:${trial}` };
    });
  return [...ofRuns, ...ofTrials].filter((each) =>
    Object.hasOwn(catalogue.manifests, each.manifest),
  );
}

// An environment of the last run beside its run before, one that moved if any did.
// Or else the first and the last that were run.
function defaultPair(environments) {
  const ofRuns = environments.filter((each) => each.run);
  const candidates = ofRuns.length > 1 ? ofRuns : environments;
  const pairs = ofRuns
    .filter((each) => each.run === ofRuns.at(-1).run)
    .map((to) => [ofRuns.findLast(({ label, run }) => label === to.label && run < to.run), to])
    .filter(([from]) => from);
  const moved = pairs.find(([from, to]) => from.manifest !== to.manifest);
  return moved ?? pairs[0] ?? [candidates[0], candidates.at(-1)];
}

// The last that has all that the address says of this side, or nothing if it says nothing.
function findSide(environments, parameters, side) {
  const asked = Object.entries({ run: `${side}_run`, label: `${side}_env`, manifest: side })
    .map(([field, name]) => [field, parameters[name]])
    .filter(([, value]) => value);
  const fits = (each) => asked.every(([field, value]) => String(each[field]) === value);
  return asked.length > 0 ? required(environments.findLast(fits), "such environment") : null;
}

function environmentPicker(side, environments, chosen, choose) {
  const groups = groupBy(environments, (each) => each.label);
  const own = groups.get(chosen.label);
  const ofSameRun = (others) => others.findLast(({ run }) => run === chosen.run) ?? others.at(-1);
  return el(
    "fieldset",
    {},
    el("legend", {}, side),
    chooser(
      `${side}: environment`,
      [...groups.keys()].map((label) => [label, label]),
      chosen.label,
      (label) => choose(ofSameRun(groups.get(label))),
    ),
    chooser(
      `${side}: night, run or trial`,
      own.map((each, i) => [i, each.name]).reverse(),
      own.indexOf(chosen),
      (i) => choose(own[i]),
    ),
  );
}

function packageRow({ kind, name, direction, from_build, to_build }) {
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
    version(from_build),
    version(to_build),
    direction === "same" ? null : badge(DIRECTION_TONES[direction] ?? "unknown", direction),
  ];
}

function packagesCard(packages, filters) {
  const changes = packages.filter((each) => each.direction !== "same");
  const results = el("div");
  const draw = () => {
    const rows = (filters.all ? packages : changes).filter((each) => matches(filters.q, each.name));
    setChildren(
      results,
      rows.length > 0
        ? table(["Package", "From", "To", "Change"], rows.map(packageRow))
        : el("p", { class: "empty" }, filters.q ? "No package matches." : "Nothing differs."),
    );
  };
  const change = filterChanger("compare", filters, draw);
  const search = searchBox("Search packages", filters.q, (q) => change({ q }));
  const everything = el("input", {
    type: "checkbox",
    checked: Boolean(filters.all),
    onchange: () => change({ all: everything.checked }),
  });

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

function unrecordedNotice(catalogue, pair) {
  const [from, to] = pair.map((side) => catalogue.manifests[side.manifest].kinds);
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

  const pair = ["from", "to"].map(
    (side, i) => findSide(environments, parameters, side) ?? defaultPair(environments)[i],
  );
  const [from, to] = pair;
  const manifests = pair.map((side) => part.catalogue.manifests[side.manifest]);
  const go = (a, b) =>
    location.assign(compareAddress(a, b, { q: parameters.q, all: parameters.all }));

  return [
    hero(null, "Compare environments"),
    el(
      "div",
      { class: "pickers" },
      environmentPicker("From", environments, from, (chosen) => go(chosen, to)),
      el("button", { type: "button", "data-focus": "swap", onclick: () => go(to, from) }, "Swap"),
      environmentPicker("To", environments, to, (chosen) => go(from, chosen)),
    ),
    from.run && to.run && (await outcomeCards(pair)),
    unrecordedNotice(part.catalogue, pair),
    packagesCard(compareManifests(part.catalogue, ...manifests), parameters),
  ];
}
