// What the grid and the list of tests are narrowed by. The address holds every filter.

// Stands for all the states in which a run failed.
const ANY_FAILURE = "failing";
const FAILING_STATES = ["new", "new_failure", "outage", "still_failing", "known_failure", "flaky"];

// What people call a failure whose message does not have the word.
const OTHER_NAMES = [
  [/\bSIG[A-Z]+/, "crash crashed"],
  [/\bSIGSEGV/, "segfault segmentation fault"],
  [/\bSIGABRT/, "aborted"],
  [/^timeout$/, "hang hung"],
];

function passesStateFilter(filter, state) {
  return filter === ANY_FAILURE ? FAILING_STATES.includes(state) : !filter || filter === state;
}

// The texts by which a cell, or the result of a test, can be found.
function searchTexts({ signature, message, twin_signature, twin_message, detail, bisection }) {
  const names = OTHER_NAMES.filter(([pattern]) =>
    [signature, twin_signature, message].some((text) => pattern.test(text)),
  );
  const culprits = bisectionsById.get(bisection)?.culprits ?? [];
  const messages = [message, twin_message, detail].map(shortenPaths);
  return [signature, ...messages, ...culprits, ...names.map(([, words]) => words)];
}

// Gives the function that changes some of a view's filters, and has it drawn again.
function filterChanger(view, filters, draw) {
  return (changed) => {
    history.replaceState(history.state, "", address(view, Object.assign(filters, changed)));
    draw();
  };
}

// `all` names the choice that lets everything through.
function filterChooser(label, all, values, chosen, choose) {
  const options = distinct([...values, chosen].filter(Boolean)).map((value) => [value, value]);
  return chooser(label, [["", all], ...options], chosen, choose);
}

function runOption(run) {
  return [run.id, `${runTitle(run)}: ${runVerdict(run).words}`];
}

// A button for each of the states, and one for all that fail.
function stateFilters(states, filters, change) {
  const offered = distinct([...states, filters.state].filter((state) => STATES.has(state)));
  const chips = [ANY_FAILURE, ...offered.sort(worstFirst)].map((state) =>
    el("button", {
      type: "button",
      class: `chip ${state}`,
      value: state,
      onclick: () => change({ state: filters.state === state ? null : state }),
    }),
  );
  return el("div", { class: "chips", role: "group", "aria-label": "Filter by result" }, chips);
}

// `states` are those of the results that the other filters let through.
function countInFilters(group, states, filters) {
  for (const chip of group.children) {
    const count = states.filter((state) => passesStateFilter(chip.value, state)).length;
    const words = chip.value === ANY_FAILURE ? "failing in all" : stateWords(chip.value, count);
    chip.setAttribute("aria-pressed", chip.value === filters.state);
    setChildren(chip, STATES.get(chip.value)?.sign, " ", el("b", {}, count), " ", words);
  }
}
