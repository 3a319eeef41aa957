// Adds pictures and buttons to the first screen, which is complete without them.

const NIGHTS_IN_TREND = 60;
const MOST_LINES_ON_FIRST_SCREEN = 12;

async function drawReleaseLine(place) {
  const id = Number(place.dataset.bisection);
  if (!bisectionsById.has(id)) return;

  const { result } = await loadPart(`bisection-${id}`);
  const blame = result.causes
    .flatMap((cause) => cause.changes)
    .find((each) => each.name === place.dataset.package);
  setChildren(place, blame && releaseLine(blame));
}

async function drawSmallGrid(place) {
  const run = runsById.get(Number(place.dataset.run));
  const { lines, columns } = await loadGrid(run);
  if (lines.length <= MOST_LINES_ON_FIRST_SCREEN)
    setChildren(place, gridTable(run, lines, columns));
}

async function enrichSummary(summary) {
  const each = (selector, action) => [...summary.querySelectorAll(selector)].map(action);

  summary.querySelector("h1").tabIndex = -1;
  each(".copyable", addCopyButton);
  each("#trend", (place) =>
    setChildren(place, trendCard(finishedNights().slice(-NIGHTS_IN_TREND))),
  );
  await Promise.all([
    ...each("[data-bisection]", drawReleaseLine),
    ...each("[data-run]", drawSmallGrid),
  ]);
}
