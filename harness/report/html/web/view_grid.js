// The cases of one run by its environments, with a search and filters.

function cellAddress(name, run, env, boundary) {
  return address("case", { name, run, env, boundary });
}

async function loadGrid(run) {
  const { run_columns, run_cells } = await loadPart(`run-${run.id}`);
  const worst = (cells) => cells.map((cell) => cell.state).sort(worstFirst)[0];
  const lines = [...groupBy(run_cells, (cell) => cell.line).values()]
    .map((cells) => ({
      ...revisionsById.get(cells[0].revision),
      boundary: cells[0].boundary,
      cells,
    }))
    .sort((a, b) => worstFirst(worst(a.cells), worst(b.cells)));
  return { columns: run_columns.map((column, position) => ({ ...column, position })), lines };
}

function gridCell(run, line, column) {
  const cell = line.cells.find((each) => each.position === column.position);
  if (!cell) return el("td", { class: "absent", title: "not run" });

  const words = stateWords(cell.state);
  const attributes = {
    class: cell.state,
    tabindex: -1,
    title: cell.finding ?? words,
    href: cellAddress(line.name, run.id, column.label, line.boundary),
    "aria-label": `${line.name} in ${column.label}: ${words}`,
  };
  return el(
    "td",
    {},
    el("a", attributes, STATES.get(cell.state)?.sign, el("span", {}, ` ${words}`)),
  );
}

function gridLine(run, line, columns) {
  const about = line.boundary ?? (line.title === line.name ? null : line.title);
  const href = cellAddress(line.name, run.id, null, line.boundary);
  return el(
    "tr",
    {},
    el(
      "th",
      { scope: "row" },
      el("a", { href, tabindex: -1 }, line.name),
      " ",
      targetTag(line),
      about ? el("small", { title: about }, about) : null,
    ),
    columns.map((column) => gridCell(run, line, column)),
  );
}

// The grid is one stop for the Tab key, and the arrows move within it.
function moveInGrid(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[
    event.key
  ];
  if (!step || event.altKey) return;
  event.preventDefault();

  const body = event.currentTarget;
  let row = event.target.closest("tr").sectionRowIndex;
  let column = event.target.closest("td, th").cellIndex;
  let cell;
  do {
    row += step[0];
    column += step[1];
    cell = body.rows[row]?.cells[column];
  } while (cell && !cell.querySelector("a"));
  if (!cell) return;
  body.querySelector("[tabindex='0']").tabIndex = -1;
  cell.querySelector("a").tabIndex = 0;
  cell.querySelector("a").focus();
}

function gridTable(run, lines, columns) {
  if (lines.length === 0) return el("p", { class: "empty" }, "No case matches.");

  const headings = columns.map((column) =>
    el("th", { scope: "col", title: column.description }, el("span", {}, column.label)),
  );
  const body = el(
    "tbody",
    { onkeydown: moveInGrid },
    lines.map((line) => gridLine(run, line, columns)),
  );
  body.querySelector("a").tabIndex = 0;
  return el(
    "div",
    { class: "scroll" },
    el(
      "table",
      { class: columns.length > 6 ? "grid wide" : "grid" },
      el("thead", {}, el("tr", {}, el("th", { scope: "col" }, "Case and target"), headings)),
      body,
    ),
  );
}

function filterGrid(grid, filters) {
  const columns = grid.columns.filter((column) => !filters.env || column.label === filters.env);
  const positions = new Set(columns.map((column) => column.position));
  const lines = grid.lines.filter(
    (line) =>
      (!filters.target || line.target === filters.target) &&
      line.cells.some(
        (cell) =>
          positions.has(cell.position) &&
          (!filters.state || cell.state === filters.state) &&
          matches(filters.q, line.name, line.title, line.boundary, cell.finding),
      ),
  );
  return { columns, lines };
}

function countsOf(run) {
  return [...(countsByRun.get(run.id) ?? [])].sort((a, b) => worstFirst(a.state, b.state));
}

function stateFilters(counts, filters, change) {
  const chips = counts.map(({ state, count }) =>
    el(
      "button",
      {
        type: "button",
        class: `chip ${state}`,
        value: state,
        onclick: () => choose(filters.state === state ? null : state),
      },
      STATES.get(state)?.sign,
      " ",
      el("b", {}, count),
      " ",
      stateWords(state, count),
    ),
  );
  const press = () => {
    for (const chip of chips) chip.setAttribute("aria-pressed", chip.value === filters.state);
  };
  const choose = (state) => {
    change({ state });
    press();
  };
  press();
  return el("div", { class: "chips", role: "group", "aria-label": "Filter by result" }, chips);
}

function gridToolbar(run, grid, filters, change) {
  const options = (all, values) => [["", all], ...distinct(values).map((value) => [value, value])];
  const runs = report.runs.map((each) => [each.id, runTitle(each)]).reverse();
  return el(
    "div",
    { class: "toolbar" },
    searchBox("Search cases and errors", filters.q, (q) => change({ q })),
    chooser(
      "Environment",
      options(
        "All environments",
        grid.columns.map((column) => column.label),
      ),
      filters.env,
      (env) => change({ env }),
    ),
    chooser(
      "Target",
      options(
        "All targets",
        grid.lines.map((line) => line.target),
      ),
      filters.target,
      (target) => change({ target }),
    ),
    chooser("Run", runs, run.id, (id) =>
      location.assign(address("grid", { q: filters.q, run: id })),
    ),
  );
}

function causeLinks(grid) {
  const ids = distinct(grid.lines.flatMap((line) => line.cells.map((cell) => cell.bisection)));
  const links = ids
    .filter((id) => bisectionsById.has(id))
    .map((id) => el("li", {}, bisectionLink(bisectionsById.get(id))));
  return links.length > 0 && el("ul", { class: "moves" }, links);
}

async function gridView(filters) {
  const run = filters.run
    ? required(runsById.get(Number(filters.run)), `run ${filters.run}`)
    : required(report.runs.at(-1), "runs yet");
  const grid = await loadGrid(run);
  const results = el("section", { class: "card flush" });
  const status = el("p", { class: "quiet", role: "status" });
  const draw = () => {
    const { lines, columns } = filterGrid(grid, filters);
    setChildren(results, gridTable(run, lines, columns));
    status.textContent = `${lines.length} of ${plural(grid.lines.length, "case")}`;
  };
  const change = (changed) => {
    history.replaceState(history.state, "", address("grid", Object.assign(filters, changed)));
    draw();
  };

  draw();
  return [
    hero(
      eyebrow(runVerdict(run).tone, runTitle(run), run.finished ? "" : ", which did not finish"),
      "Cases by environment",
      causeLinks(grid),
    ),
    grid.columns.map(({ label, problem }) => problem && notice(el("b", {}, label), `: ${problem}`)),
    gridToolbar(run, grid, filters, change),
    el("div", { class: "spread" }, stateFilters(countsOf(run), filters, change), status),
    grid.lines.length > 0 ? results : notice("No case was run."),
    grid.columns.length > 0 && copyable("Repeat it", grid.columns[0].command),
  ];
}
