// Which releases of a framework have which known failure, as the cases record it.

function knownReleases({ failures }) {
  return failures.map(({ when, kind }) =>
    el("div", {}, el("code", {}, when.join(" and ") || "all"), " ", quiet(kind)),
  );
}

function knownFailure(known) {
  const source = webLink(known.source, "report");
  return [
    el("div", {}, known.title),
    el("div", { class: "chips" }, el("code", {}, known.case), targetTag(known), source),
  ];
}

function knownCommit({ commit, subject, link: href }) {
  const shown = el("code", { title: subject }, commit.slice(0, 8));
  return webLink(href, shown) ?? shown;
}

function knownChanges({ changes }, mending) {
  return changes
    .filter(({ mends }) => mends === mending)
    .map((each) =>
      el("div", {}, `${each.package} ${each.release} `, each.commit && knownCommit(each)),
    );
}

// The texts by which it can be found.
function knownTexts({ failures, changes, ...about }) {
  return [
    ...Object.values(about),
    ...failures.flatMap(({ when, kind }) => [...when, kind]),
    ...changes.flatMap(({ change, commit, subject }) => [change, commit, subject]),
  ];
}

function knownTable(cases, search) {
  const rows = cases
    .filter((known) => matches(search, ...knownTexts(known)))
    .map((known) => [
      knownReleases(known),
      knownFailure(known),
      knownChanges(known, false),
      knownChanges(known, true),
      known.workaround,
    ]);
  return rows.length > 0
    ? table(["Releases", "Failure", "Broke in", "Fixed in", "Workaround"], rows)
    : notice("No known failure matches.");
}

async function knownView(filters) {
  const { name } = filters;
  required(report.has_known, "known failures");

  const { frameworks } = await loadPart("known");
  const largest = frameworks.reduce((a, b) => (b.cases.length > a.cases.length ? b : a));
  const chosen = required(
    name ? frameworks.find((each) => each.name === name) : largest,
    "such framework",
  );
  const others = frameworks.map((each) =>
    el(
      "a",
      {
        class: "chip",
        href: address("known", { name: each.name }),
        "aria-current": each === chosen && "page",
      },
      el("b", {}, each.cases.length),
      ` ${each.name}`,
    ),
  );
  const list = el("section", { class: "card flush known" });
  const draw = () => setChildren(list, knownTable(chosen.cases, filters.q));
  const change = filterChanger("known", filters, draw);

  draw();
  return [
    hero(
      null,
      `Known failures of ${chosen.name}`,
      el("p", { class: "lede" }, "From the cases, and not from this project's runs."),
      el(
        "div",
        { class: "chips" },
        others,
        searchBox("Search", filters.q, (q) => change({ q })),
      ),
    ),
    list,
  ];
}
