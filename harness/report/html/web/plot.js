// Pictures of a series of results: a strip of their states, and a plot of one measure.

const PLOT_MARGIN = { left: 72, right: 10, top: 24, bottom: 20 };
const LABEL_CHARACTER_WIDTH = 7;

// A strip or a plot is divided into spots of equal width, one for each run.
// This tells which of `count` spots the pointer is over.
function spotAt(event, count, left = 0, right = 0) {
  const box = event.currentTarget.getBoundingClientRect();
  const share = (event.clientX - box.left - left) / (box.width - left - right);
  return Math.max(0, Math.min(count - 1, Math.floor(share * count)));
}

function showTip(event, lines) {
  const tip = document.getElementById("tip");
  setChildren(
    tip,
    lines.map((line) => el("div", {}, line)),
  ).hidden = false;
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  tip.style.left = `${Math.max(8, Math.min(event.clientX + 12, room))}px`;
  tip.style.top = `${Math.max(8, event.clientY - tip.offsetHeight - 12)}px`;
}

function hideTip() {
  document.getElementById("tip").hidden = true;
}

// The handlers of a picture whose spots have a `tip()` and an `href`, or are undefined.
function pointable(spots, left, right) {
  const under = (event) => spots[spotAt(event, spots.length, left, right)];
  return {
    onpointermove: (event) => (under(event) ? showTip(event, under(event).tip()) : hideTip()),
    onpointerleave: hideTip,
    onclick: (event) => under(event) && location.assign(under(event).href),
  };
}

// Each {state, start, length}, with neighbours in one state as one if they are to be `joined`.
function stretchesOf(spots, joined) {
  const stretches = [];
  spots.forEach((spot, i) => {
    if (!spot) return;
    if (joined && spots[i - 1]?.state === spot.state) stretches.at(-1).length++;
    else stretches.push({ state: spot.state, start: i, length: 1 });
  });
  return stretches;
}

// A spot also has a `state`, and may be `chosen`.
function stateStrip(spots) {
  const attributes = { class: "strip", "aria-hidden": "true", ...pointable(spots) };
  return drawing(attributes, (width, height) => {
    const step = width / spots.length;
    const gap = step > 6 ? 2 : 0;
    const bar = ({ state, start, length }) =>
      svg("rect", {
        class: state,
        x: start * step,
        width: Math.max(2, length * step - gap),
        height,
        rx: gap * 1.5,
      });
    // One bad night in a year is narrower than a pixel, so it is drawn over its neighbours.
    const stretches = stretchesOf(spots, gap === 0).sort((a, b) => worstFirst(b.state, a.state));
    const chosen = spots.findIndex((spot) => spot?.chosen);
    if (chosen >= 0) stretches.push({ state: "chosen", start: chosen, length: 1 });
    return svg("svg", { width, height }, stretches.map(bar));
  });
}

// The end of an axis, whose half is a round number too. 0 for a value that does not pass 0.
function roundUp(value) {
  if (value <= 0) return 0;
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value);
}

function valueAxis(frame, unit) {
  const { least, most } = frame;
  return [least, least < 0 && most > 0 ? 0 : (least + most) / 2, most].map((value) => [
    svg("line", {
      class: "rule",
      x1: frame.left,
      x2: frame.right,
      y1: frame.y(value),
      y2: frame.y(value),
    }),
    svg(
      "text",
      { x: frame.left - 6, y: frame.y(value) + 4, "text-anchor": "end" },
      value ? `${figure(value)} ${unit}` : "0",
    ),
  ]);
}

// Writes each {x, text} that has room, the earlier in the list first.
function placeLabels(labels, frame, attributes) {
  const taken = [];
  const room = Math.floor(frame.right / LABEL_CHARACTER_WIDTH);
  return labels.map(({ x, text: whole }) => {
    const text = whole.length > room ? `${whole.slice(0, room - 1)}…` : whole;
    const width = text.length * LABEL_CHARACTER_WIDTH;
    const start = Math.max(0, Math.min(x - width / 2, frame.right - width));
    if (taken.some(([from, to]) => start < to + 12 && from < start + width + 12)) return null;
    taken.push([start, start + width]);
    return svg("text", { ...attributes, x: start + width / 2, "text-anchor": "middle" }, text);
  });
}

// A tick wherever versions changed, and a line with a label for each `mark`.
function versionMarks(points, frame) {
  const edge = (i) => (frame.x(i - 1) + frame.x(i)) / 2;
  const line = (i, tone, y1) =>
    svg("line", { class: tone, x1: edge(i), x2: edge(i), y1, y2: frame.bottom });
  const labels = points
    .flatMap((point, i) => (point.mark ? [{ x: edge(i), ...point.mark }] : []))
    .sort((a, b) => b.weight - a.weight);
  return [
    points.map((point, i) => point.changes.length > 0 && line(i, "tick", frame.bottom - 4)),
    points.map((point, i) => point.mark && line(i, "mark", frame.top - 6)),
    placeLabels(labels, frame, { class: "mark", y: frame.top - 10 }),
  ];
}

function curve(points, values, frame) {
  const measured = points.flatMap((point, i) =>
    values[i] == null ? [] : [{ ...point, i, cx: frame.x(i), cy: frame.y(values[i]) }],
  );
  const isSparse = frame.x(1) - frame.x(0) > 8;
  const dot = ({ cx, cy, state }, r, tone = "") =>
    svg("circle", { class: `${state} ${tone}`, cx, cy, r });
  // The line breaks where a result has no value.
  const steps = measured.map(({ i, cx, cy }) => `${values[i - 1] == null ? "M" : "L"}${cx},${cy}`);
  const isAlone = ({ i }) => values[i - 1] == null && values[i + 1] == null;
  return [
    svg("path", { d: steps.join(" ") }),
    measured.map(
      (point) =>
        (isSparse || isAlone(point) || !isCalm(point.state)) && dot(point, isSparse ? 3.5 : 2),
    ),
    measured.map((point) => point.chosen && dot(point, 5, "chosen")),
  ];
}

// A point is a spot of a strip with a `name`, its `changes`, and perhaps a `mark`: {text, weight}.
function plot(title, unit, points, values) {
  const known = values.filter((value) => value != null);
  if (known.length === 0) return null;

  const { left, right, top, bottom } = PLOT_MARGIN;
  const range = `from ${figure(Math.min(...known))} to ${figure(Math.max(...known))} ${unit}`;
  const attributes = { class: "plot", role: "img", "aria-label": `${title}, ${range}` };
  const picture = drawing({ ...attributes, ...pointable(points, left, right) }, (width, height) => {
    const frame = { left, top, right: width - right, bottom: height - bottom };
    frame.least = -roundUp(-Math.min(...known));
    frame.most = roundUp(Math.max(...known)) || (frame.least ? 0 : 1);
    frame.x = (i) => left + ((i + 0.5) / points.length) * (frame.right - left);
    frame.y = (value) =>
      top + ((frame.most - value) / (frame.most - frame.least)) * (frame.bottom - top);
    const names = points.map((point, i) => ({ x: frame.x(i), text: point.name }));
    const steps = [0, 4, 2, 1, 3].map((quarter) => Math.round((quarter / 4) * (names.length - 1)));
    return svg(
      "svg",
      { width, height },
      valueAxis(frame, unit),
      versionMarks(points, frame),
      curve(points, values, frame),
      placeLabels(
        steps.map((i) => names[i]),
        frame,
        { y: height - 4 },
      ),
    );
  });
  return el("figure", {}, el("figcaption", {}, title), picture);
}
