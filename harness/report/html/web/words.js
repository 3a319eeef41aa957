// How states, times and sizes are written.

// Of a night and of a run, the worst first. A state's name is also the class that colours it.
const STATES = new Map([
  ["new", { words: "new", sign: "✕" }],
  ["new_failure", { words: "new failure", many: "new failures", sign: "✕" }],
  ["unexpected_pass", { words: "unexpected pass", many: "unexpected passes", sign: "↑" }],
  ["outage", { words: "in an outage", sign: "!" }],
  ["still_failing", { words: "still failing", sign: "●" }],
  ["known_failure", { words: "known failure", many: "known failures", sign: "●" }],
  ["fixed", { words: "fixed", sign: "↑" }],
  ["flaky", { words: "flaky", sign: "≈" }],
  ["untestable", { words: "untestable", sign: "?" }],
  ["passing", { words: "passing", sign: "✓" }],
  ["pass", { words: "pass", many: "passes", sign: "✓" }],
]);
const STATE_ORDER = [...STATES.keys()];

function stateWords(state, count = 1) {
  const { words = state, many = words } = STATES.get(state) ?? {};
  return count === 1 ? words : many;
}

function isCalm(state) {
  return state === "passing" || state === "pass";
}

function worstFirst(a, b) {
  return STATE_ORDER.indexOf(a) - STATE_ORDER.indexOf(b);
}

function badge(state, words = stateWords(state)) {
  return el("span", { class: `badge ${state}` }, words);
}

function targetTag({ target, target_title }) {
  return el("span", { class: "target", title: target_title }, target);
}

// Each entry is [class, words].
function legend(entries) {
  return el(
    "ul",
    { class: "legend" },
    entries.map(([tone, words]) => el("li", { class: tone }, words)),
  );
}

function stateLegend(states) {
  return legend(
    distinct(states)
      .sort(worstFirst)
      .map((state) => [state, stateWords(state)]),
  );
}

function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function day(unixTime) {
  return new Date(unixTime * 1000).toISOString().slice(0, 10);
}

function moment(unixTime) {
  return `${day(unixTime)} ${new Date(unixTime * 1000).toISOString().slice(11, 16)} UTC`;
}

// As `lastgood show` and `lastgood logs` take it.
function runId(run) {
  return `${run.kind === "night" ? "night" : "run"}:${run.id}`;
}

function runName(run) {
  return `${run.kind === "night" ? "Night" : "Run"} ${run.id}`;
}

// With its number, since several may start in one minute.
function runTitle(run) {
  return `${runName(run)}, ${moment(run.started)}`;
}

// Where there is little room: its day, unless one of the runs that it is shown with shares that.
function runLabeller(runs) {
  const days = distinct(runs.map((run) => day(run.started)));
  return days.length === runs.length ? (run) => day(run.started) : runName;
}

// Where an environment was built tells the reader nothing. report/html/pieces.c does the same.
function shortenPaths(text) {
  return text?.replace(/(?<![^\s"'(])\/[^\s"'()]*\/(?=site-packages\/)/g, "…/");
}

function messageBox(tone, text) {
  return text ? el("p", { class: `message ${tone}`, tabindex: 0 }, shortenPaths(text)) : null;
}

function figure(value) {
  return String(Number(value.toPrecision(3)));
}

function duration(seconds) {
  const whole = Math.round(seconds);
  if (whole >= 3600) return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
  if (whole >= 120) return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
  return `${figure(seconds)} s`;
}

function memory(kib) {
  return kib >= 1024 ** 2 ? `${figure(kib / 1024 ** 2)} GiB` : `${figure(kib / 1024)} MiB`;
}

// Rounded down, so that nothing reads as surer than it is.
function percent(share) {
  return `${Math.floor(share * 1e4 + 1e-6) / 100}%`;
}

function shellWord(word) {
  return /^[\w./:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

// A conda release is a version and a build. A fix that came after a regression names both already.
function withBuild(kind, version, side) {
  const lacksBuild = kind === "conda" && version && side?.build && !version.includes("=");
  return lacksBuild ? `${version}=${side.build}` : version;
}

// A version with git's commit or conda's build, as package_describe_release() writes it.
function releaseText(kind, version, build) {
  if (version == null) return "absent";
  const commit = /^git\+.*@([0-9a-f]{10})[0-9a-f]{30,}(#|$)/.exec(build?.source)?.[1];
  return [withBuild(kind, version, build), commit].filter(Boolean).join("@");
}

// A change is {kind, name, from, to}, and may have a `from_build` and a `to_build`.
function changeSides({ kind, from, to, from_build, to_build }) {
  return [releaseText(kind, from, from_build), releaseText(kind, to, to_build)];
}

// "numpy 1.26.4 → 2.0.0"
function changeText(change) {
  return `${change.name} ${changeSides(change).join(" → ")}`;
}

function changeLine(change, fromTone = "", toTone = "") {
  const [from, to] = changeSides(change);
  const version = (text, tone) => el("span", { class: `version ${tone}` }, text);
  return [
    el("b", {}, change.name),
    " ",
    el("span", { class: "move" }, version(from, fromTone), " → ", version(to, toTone)),
  ];
}

function changeList(changes, most = 8) {
  const list = (some) =>
    el(
      "ul",
      { class: "moves" },
      some.map((change) =>
        el("li", {}, changeLine(change), change.share ? [" ", quiet(percent(change.share))] : null),
      ),
    );
  const rest = changes.slice(most);
  return [
    list(changes.slice(0, most)),
    rest.length > 0 && folded(`${rest.length} more`, () => list(rest)),
  ];
}
