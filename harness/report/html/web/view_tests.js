// The tests of a night's suites, and one test with its history.

const TESTS_AT_A_TIME = 100;

// Each test of a suite, with the nights of its track and its spans of nights with one result.
async function loadSuite(number) {
  const { suite_tests, suite_spans } = await loadPart(`tests-${number}`);
  const own = report.suite_nights.filter((night) => night.number === number);
  const nights = groupBy(own, (night) => night.track);
  const spans = groupBy(suite_spans, (span) => span.test);
  return suite_tests.map((test) => ({
    ...test,
    suite: own[0].suite,
    nights: nights.get(test.track) ?? [],
    spans: spans.get(test.id) ?? [],
  }));
}

function spanAt(test, run) {
  return test.spans.find((span) => span.first <= run && run <= span.last);
}

// Those that have a result on the night, each with it.
async function loadTests(run) {
  const suites = report.suite_nights.filter((night) => night.run === run.id);
  const all = await Promise.all(distinct(suites.map((night) => night.number)).map(loadSuite));
  return all
    .flat()
    .filter((test) =>
      suites.some(({ suite, track }) => suite === test.suite && track === test.track),
    )
    .map((test) => ({ ...test, result: spanAt(test, run.id) }))
    .filter((test) => test.result);
}

function chooseNight(id) {
  const number = id ? Number(id) : report.suite_nights.at(-1)?.run;
  const hasTests = report.suite_nights.some((night) => night.run === number);
  return required(hasTests && runsById.get(number), "such night with tests");
}

function testAddress(test, run) {
  return address("test", { run, name: test.suite, env: test.track, test: test.node });
}

function testStrip(test, chosen) {
  const spot = ({ run }) => {
    const span = spanAt(test, run);
    return (
      span && {
        state: span.state,
        chosen: run === chosen,
        get href() {
          return testAddress(test, run);
        },
        tip: () => [el("b", {}, runTitle(runsById.get(run))), stateWords(span.state)],
      }
    );
  };
  return stateStrip(test.nights.map(spot));
}

function testRow(test, run) {
  const { state, message } = test.result;
  return [
    [
      link(testAddress(test, run.id), test.node),
      message ? el("small", {}, shortenPaths(message)) : null,
    ],
    `${test.suite} in ${test.track}`,
    badge(state),
    testStrip(test),
  ];
}

// A browser is slow to draw thousands of rows, so more are added on request.
function testTable(tests, run, most, showMore) {
  if (tests.length === 0) return el("p", { class: "empty" }, "No test matches.");
  const rows = tests.slice(0, most).map((test) => testRow(test, run));
  return [
    table(["Test", "Suite and track", "Result", "Its nights"], rows),
    tests.length > most &&
      el("p", { class: "empty" }, el("button", { type: "button", onclick: showMore }, "Show more")),
  ];
}

function testsToolbar(run, tests, filters, change) {
  const nights = distinct(report.suite_nights.map((night) => runsById.get(night.run)));
  const tracks = tests.map((test) => test.track);
  return el(
    "div",
    { class: "toolbar" },
    searchBox("Search tests, errors and culprits", filters.q, (q) => change({ q })),
    filterChooser("Track", "All tracks", tracks, filters.env, (env) => change({ env })),
    chooser("Night", nights.map(runOption).reverse(), run.id, (id) =>
      location.assign(address("tests", { ...filters, run: id, rows: null })),
    ),
  );
}

async function testsView(filters) {
  const run = chooseNight(filters.run);
  const tests = (await loadTests(run)).sort((a, b) => worstFirst(a.result.state, b.result.state));
  const statesOf = (some) => some.map((test) => test.result.state);
  const results = el("section", { class: "card flush tests" });
  const status = el("p", { class: "quiet", role: "status" });
  const draw = () => {
    const most = Number(filters.rows) || TESTS_AT_A_TIME;
    const found = tests.filter(
      ({ node, suite, track, result }) =>
        (!filters.env || track === filters.env) &&
        matches(filters.q, node, suite, track, ...searchTexts(result)),
    );
    const shown = found.filter((test) => passesStateFilter(filters.state, test.result.state));

    countInFilters(chips, statesOf(found), filters);
    setChildren(
      results,
      testTable(shown, run, most, () => change({ rows: 2 * most })),
    );
    status.textContent = `${shown.length} of ${plural(tests.length, "test")}`;
  };
  const change = filterChanger("tests", filters, draw);
  const narrow = (changed) => change({ ...changed, rows: null });
  const chips = stateFilters(statesOf(tests), filters, narrow);

  draw();
  return [
    hero(eyebrow(runVerdict(run).tone, runTitle(run)), "Tests"),
    testsToolbar(run, tests, filters, narrow),
    el("div", { class: "spread" }, chips, status),
    results,
  ];
}

function spanRow(test, span) {
  const nights = test.nights.filter(({ run }) => span.first <= run && run <= span.last);
  if (nights.length === 0) return null;
  const { run } = nights[0];
  return [
    link(testAddress(test, run), runTitle(runsById.get(run))),
    plural(nights.length, "night"),
    badge(span.state),
    shortenPaths(span.message ?? span.detail),
  ];
}

async function testView(parameters) {
  const run = chooseNight(parameters.run);
  const isAsked = ({ node, suite, track }) =>
    node === parameters.test && suite === parameters.name && track === parameters.env;
  const test = required((await loadTests(run)).find(isAsked), `test '${parameters.test}'`);
  const { state, message, detail, ms, last, since, unexplained } = test.result;
  const bisection = bisectionsById.get(test.result.bisection);
  const spans = test.spans.map((span) => spanRow(test, span)).filter(Boolean);

  return [
    hero(null, test.node),
    card(
      [badge(state), ` in ${test.track}`],
      messageBox(state, message),
      detail ? el("p", {}, shortenPaths(detail)) : null,
      facts([
        ["When", link(address("tests", { run: run.id, env: test.track }), runTitle(run))],
        ["Suite", link(cellAddress(test.suite, run.id, test.track), `${test.suite}, with its log`)],
        ["Took", last === run.id && duration(ms / 1000)],
        ["Since", since && state !== "new" && day(since)],
        ["Bisection", bisection && bisectionLink(bisection)],
        ["No cause yet", unexplained],
      ]),
    ),
    card(
      "History",
      testStrip(test, run.id),
      table(["From", "For", "Result", "What happened"], spans.reverse()),
    ),
  ];
}
