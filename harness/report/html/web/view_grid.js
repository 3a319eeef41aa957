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
    title: shortenPaths((cell.of_twin ? cell.twin_message : cell.message) ?? cell.detail) ?? words,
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
  const href = cellAddress(
    line.name,
    run.id,
    columns.length === 1 && columns[0].label,
    line.boundary,
  );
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
  cell?.querySelector("a").focus({ preventScroll: true });
}

// A browser takes a cell under the sticky row or column for one that is in sight.
function followFocus({ currentTarget: body, target }) {
  const corner = body.parentNode.querySelector("th");
  const box = body.closest(".scroll");

  body.querySelector("[tabindex='0']").tabIndex = -1;
  target.tabIndex = 0;
  box.style.scrollPadding = `${corner.offsetHeight}px 0 0 ${corner.offsetWidth}px`;
  if (target.matches(":focus-visible"))
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function gridTable(run, lines, columns) {
  if (lines.length === 0) return el("p", { class: "empty" }, "No case matches.");

  const headings = columns.map((column) =>
    el("th", { scope: "col", title: column.description }, el("span", {}, column.label)),
  );
  const body = el(
    "tbody",
    { onkeydown: moveInGrid, onfocusin: followFocus },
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

// Each line keeps only the cells that pass every filter but that of the result, as its `found`.
function searchGrid(grid, filters) {
  const columns = grid.columns.filter((column) => !filters.env || column.label === filters.env);
  const positions = new Set(columns.map((column) => column.position));
  const isFound = (line, cell) =>
    positions.has(cell.position) &&
    matches(filters.q, line.name, line.title, line.boundary, ...searchTexts(cell));
  const lines = grid.lines
    .filter((line) => !filters.target || line.target === filters.target)
    .map((line) => ({ ...line, found: line.cells.filter((cell) => isFound(line, cell)) }));
  return { columns, lines };
}

function countsOf(run) {
  return [...(countsByRun.get(run.id) ?? [])].sort((a, b) => worstFirst(a.state, b.state));
}

function gridToolbar(run, grid, filters, change) {
  const labels = grid.columns.map((column) => column.label);
  const targets = grid.lines.map((line) => line.target);
  return el(
    "div",
    { class: "toolbar" },
    searchBox("Search cases, errors and culprits", filters.q, (q) => change({ q })),
    filterChooser("Environment", "All environments", labels, filters.env, (env) => change({ env })),
    filterChooser("Target", "All targets", targets, filters.target, (target) => change({ target })),
    chooser("Run", report.runs.map(runOption).reverse(), run.id, (id) =>
      location.assign(address("grid", { ...filters, run: id })),
    ),
  );
}

function causeLinks(cells) {
  const links = distinct(cells.map((cell) => cell.bisection))
    .filter((id) => bisectionsById.has(id))
    .map((id) => el("li", {}, bisectionLink(bisectionsById.get(id))));
  return links.length > 0 && el("ul", { class: "causes" }, links);
}

async function gridView(filters) {
  const run = filters.run
    ? required(runsById.get(Number(filters.run)), `run ${filters.run}`)
    : required(report.runs.at(-1), "runs yet");
  const grid = await loadGrid(run);
  const results = el("section", { class: "card flush" });
  const causes = el("div");
  const status = el("p", { class: "quiet", role: "status" });
  const draw = () => {
    const { lines, columns } = searchGrid(grid, filters);
    const isShown = (cell) => passesStateFilter(filters.state, cell.state);
    const found = lines.flatMap((line) => line.found);
    const shown = lines.filter((line) => line.found.some(isShown));
    const links = causeLinks(found.filter(isShown));

    countInFilters(
      chips,
      found.map((cell) => cell.state),
      filters,
    );
    setChildren(causes, links && card("Their bisections", links));
    setChildren(results, gridTable(run, shown, columns));
    status.textContent = `${shown.length} of ${plural(grid.lines.length, "case")}`;
  };
  const change = filterChanger("grid", filters, draw);
  const chips = stateFilters(
    countsOf(run).map(({ state }) => state),
    filters,
    change,
  );

  draw();
  return [
    hero(
      eyebrow(runVerdict(run).tone, runTitle(run), run.finished ? "" : ", which did not finish"),
      "Cases by environment",
    ),
    grid.columns.map(({ label, problem }) => problem && notice(el("b", {}, label), `: ${problem}`)),
    gridToolbar(run, grid, filters, change),
    el("div", { class: "spread" }, chips, status),
    grid.lines.length > 0 ? results : notice("No case was run."),
    causes,
    grid.columns.length > 0 && copyable("Repeat it", grid.columns[0].command),
  ];
}
