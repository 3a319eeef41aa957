// The cases and the tests that ended differently in two environments that were run.

const MOST_DIFFERENCES = 100;

// Each function of these two gives a side's endings by name. An ending has a `key`, which two that
// are alike share, and the `href`, `state` and `message` to show.

async function caseEndings({ run, label }) {
  const { run_columns, run_cells } = await loadPart(`run-${run}`);
  const ending = (cell) => {
    const revision = revisionsById.get(cell.revision);
    const ofTwin = cell.twin_message && `Its twin: ${cell.twin_message}`;
    return {
      name: cell.boundary ? `${revision.name}: ${cell.boundary}` : revision.name,
      key: [cell.status, cell.signature, cell.twin_status, cell.twin_signature].join("\n"),
      href: cellAddress(revision.name, run, label, cell.boundary),
      state: cell.state,
      message: [cell.message, ofTwin].filter(Boolean).join("\n"),
      revision,
    };
  };
  const cells = run_cells.filter((cell) => run_columns[cell.position].label === label);
  return indexBy(cells.map(ending), (each) => each.name);
}

async function testEndings({ run, label }) {
  const ending = (test) => {
    const { state, signature, message } = test.result;
    const failed = FAILING_STATES.includes(state);
    return {
      name: test.node,
      suite: test.suite,
      key: failed ? `fail ${signature}` : String(state === "untestable"),
      href: testAddress(test, run),
      state,
      message: failed ? message : null,
    };
  };
  const tests = (await loadTests(runsById.get(run))).filter((test) => test.track === label);
  return indexBy(tests.map(ending), (each) => `${each.suite}\n${each.name}`);
}

function endingCell(ending) {
  if (!ending) return quiet("not run");
  return [
    link(ending.href, badge(ending.state)),
    ending.revision && [" ", targetTag(ending.revision)],
    ending.message ? el("small", {}, shortenPaths(ending.message)) : null,
  ];
}

function endingsCard(noun, [from, to]) {
  const pairs = distinct([...from.keys(), ...to.keys()]).map((id) => [from.get(id), to.get(id)]);
  const shared = pairs.filter(([a, b]) => a && b);
  const differing = shared.filter(([a, b]) => a.key !== b.key);
  const lone = pairs.filter(([a, b]) => !a || !b);
  const rows = [...differing, ...lone]
    .slice(0, MOST_DIFFERENCES)
    .map(([a, b]) => [el("b", {}, (a ?? b).name), endingCell(a), endingCell(b)]);
  const left = differing.length + lone.length - rows.length;
  const about =
    `${differing.length} of the ${shared.length} that ran in both ended differently` +
    (lone.length > 0 ? `, and ${lone.length} ran in only one` : "");
  return (
    pairs.length > 0 &&
    el(
      "section",
      { class: "card endings" },
      el("h2", {}, `${noun}s `, el("small", {}, about)),
      rows.length > 0 && table([noun, "From", "To"], rows),
      left > 0 && el("p", { class: "quiet" }, `and ${left} more`),
    )
  );
}

async function outcomeCards(pair) {
  return [
    endingsCard("Case", await Promise.all(pair.map(caseEndings))),
    endingsCard("Test", await Promise.all(pair.map(testEndings))),
  ];
}
