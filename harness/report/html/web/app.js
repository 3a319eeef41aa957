// Shows the view that the address names. The files of this folder are joined into one module.

// A view is listed under its own tab or another's, and a tab is there if it has something to show.
function listViews() {
  const hasRuns = report.runs.length > 0;
  const hasBisections = report.bisections.length > 0;
  return new Map([
    ["", { tab: "Summary", offered: true }],
    ["grid", { tab: "Cases", offered: hasRuns, draw: gridView }],
    ["case", { tab: "Cases", draw: caseView }],
    ["tests", { tab: "Tests", offered: report.suite_nights.length > 0, draw: testsView }],
    ["test", { tab: "Tests", draw: testView }],
    ["bisections", { tab: "Bisections", offered: hasBisections, draw: bisectionsView }],
    ["bisection", { tab: "Bisections", draw: bisectionView }],
    ["compare", { tab: "Compare", offered: hasRuns || hasBisections, draw: compareView }],
    ["history", { tab: "History", offered: hasRuns, draw: historyView }],
    ["known", { tab: "Known", offered: report.has_known, draw: knownView }],
  ]);
}

function readAddress() {
  const [, name, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(location.hash);
  return { name, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

function explainMissing(error) {
  if (!(error instanceof Missing)) throw error;
  const retry = () => dispatchEvent(new Event("hashchange"));
  return notice(
    error.message,
    error instanceof Unloaded && [
      " ",
      el("button", { type: "button", onclick: retry }, "Try again"),
    ],
  );
}

async function drawView(view, parameters) {
  try {
    return await required(view, "such page").draw(parameters);
  } catch (error) {
    return [hero(null, "Not in this report"), explainMissing(error)];
  }
}

function showView(view, summary, stage, content) {
  hideTip();
  setChildren(stage, content);
  summary.hidden = view?.tab !== "Summary";
  for (const tab of document.querySelectorAll(".masthead nav a")) {
    tab.ariaCurrent = tab.textContent === view?.tab ? "page" : null;
  }
}

function createRouter(views, summary, stage) {
  const project = document.title;
  const enrich = summaryEnricher(summary);
  const places = new Map(); // by entry of the browser's history
  let latest = 0;
  let shown = null;

  return async () => {
    const turn = ++latest;
    const { name, parameters } = readAddress();
    const entry = history.state?.entry ?? `${performance.timeOrigin} ${turn}`;
    const focused = document.activeElement.dataset.focus;

    if (stage.ariaBusy === "false") places.set(shown.entry, notePlace());
    history.replaceState({ entry }, "");
    stage.ariaBusy = "true";
    const content = await (name === "" ? enrich() : drawView(views.get(name), parameters));
    if (turn !== latest) return;
    showView(views.get(name), summary, stage, content);

    // Another result of the same case, say, keeps the reader's place.
    const subject = [name, parameters.name, parameters.id, parameters.test].join();
    const heading = (name === "" ? summary : stage).querySelector("h1");
    const again = focused && stage.querySelector(`[data-focus="${CSS.escape(focused)}"]`);
    document.title = name === "" ? project : `${heading.textContent} · ${project}`;
    if (shown) (again || heading).focus({ preventScroll: true });
    if (places.has(entry)) returnToPlace(places.get(entry));
    else if (subject !== shown?.subject) scrollTo(0, 0);
    shown = { entry, subject };
    stage.ariaBusy = "false";
  };
}

// Some browsers refuse storage to a file, and then the choice lasts as long as the page.
function withStorage(action) {
  try {
    return action(localStorage);
  } catch {
    return null;
  }
}

function themeButton() {
  const { dataset } = document.documentElement;
  const isDark = () =>
    dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  const toggle = () => {
    dataset.theme = isDark() ? "light" : "dark";
    withStorage((storage) => storage.setItem("lastgood-theme", dataset.theme));
  };
  dataset.theme = withStorage((storage) => storage.getItem("lastgood-theme")) ?? "";
  return el("button", {
    type: "button",
    class: "theme",
    "aria-label": "Switch between light and dark",
    onclick: toggle,
  });
}

function handleShortcut(event) {
  if (
    event.defaultPrevented ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey ||
    (event.shiftKey && event.key !== "/")
  )
    return;
  if (event.target.closest("input, select, pre")) return;

  const search = event.key === "/" && document.querySelector("[type=search]");
  const step = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (search || step) event.preventDefault();
  if (search) search.focus();
  if (step) location.replace(step.href);
}

addEventListener("DOMContentLoaded", () => {
  const views = listViews();
  const summary = document.getElementById("summary");
  const stage = el("div", { id: "view" });
  const tabs = [...views]
    .filter(([, view]) => view.offered)
    .map(([name, view]) => link(address(name), view.tab));
  const route = createRouter(views, summary, stage);

  document.querySelector(".masthead > div").append(el("nav", {}, tabs), themeButton());
  document.body.append(el("div", { id: "tip", hidden: true }));
  summary.after(stage);
  history.scrollRestoration = "manual";
  addEventListener("hashchange", route);
  addEventListener("keydown", handleShortcut);
  route();
});
