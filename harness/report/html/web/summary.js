// Adds pictures and buttons to the first screen, which is complete without them.

const NIGHTS_IN_TREND = 60;
const MOST_LINES_ON_FIRST_SCREEN = 12;

async function drawReleaseLine(place) {
  const { result } = await loadPart(`bisection-${place.dataset.bisection}`);
  setChildren(place, releaseLine(result.causes[place.dataset.cause].changes[place.dataset.change]));
}

async function drawSmallGrid(place) {
  const run = runsById.get(Number(place.dataset.run));
  const { lines, columns } = await loadGrid(run);
  if (lines.length <= MOST_LINES_ON_FIRST_SCREEN)
    setChildren(place, gridTable(run, lines, columns));
}

// Gives the function that draws the pictures. That gives a notice if their data cannot be loaded.
function summaryEnricher(summary) {
  const each = (selector, action) => [...summary.querySelectorAll(selector)].map(action);

  summary.querySelector("h1").tabIndex = -1;
  each(".copyable", addCopyButton);
  each("#trend", (place) =>
    setChildren(place, trendCard(finishedNights().slice(-NIGHTS_IN_TREND))),
  );
  return () =>
    Promise.all([
      ...each("[data-bisection]:empty", drawReleaseLine),
      ...each("[data-run]:empty", drawSmallGrid),
    ]).then(() => null, explainMissing);
}
