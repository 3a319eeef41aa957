// A log, with the line that tells the failure marked.

// biome-ignore lint/suspicious/noControlCharactersInRegex: a colour begins with an escape
const TERMINAL_COMMAND = /\x1b\[[0-9;?]*[A-Za-z]/g;
const STACK_DUMP = /Fatal Python error: |^Timeout \(/;

// As a terminal would leave them: without colours, and with only the end of a progress bar.
function logLines(text) {
  return shortenPaths(text.replace(TERMINAL_COMMAND, ""))
    .trimEnd()
    .split(/\r*\n/)
    .map((line) => line.slice(line.lastIndexOf("\r") + 1));
}

// The line that tells the failure, or -1. Any other traceback in the log was caught.
function findFailingLine(lines, message) {
  const first = shortenPaths(message).split("\n")[0].trim();
  if (/^exit status \d/.test(first)) return -1;
  if (/^(killed by|timed out|Timeout \()/.test(first))
    return lines.findLastIndex((line) => STACK_DUMP.test(line));

  // The message may have been shortened, or given the name of its type.
  const clues = [first, first.slice(0, 60), first.replace(/^[\w.]+: /, "").slice(0, 60)];
  const found = clues
    .filter(Boolean)
    .map((clue) => lines.findLastIndex((line) => line.includes(clue)))
    .find((at) => at >= 0);
  const type = first.split(/[:,]/)[0];
  return found ?? lines.findLastIndex((line) => line.split(":")[0].endsWith(type));
}

// `failure` is the message of a run that failed.
function logView(text, failure) {
  if (!text.trim()) return el("p", { class: "quiet" }, "It printed nothing.");

  const lines = logLines(text);
  const failing = failure ? findFailingLine(lines, failure) : -1;
  const rows = lines.map((line, i) => el(i === failing ? "mark" : "span", {}, `${line}\n`));
  const view = el("pre", { class: "log", tabindex: 0 }, rows);
  const reveal = new ResizeObserver(() => {
    if (view.clientHeight === 0) return;
    view.scrollTop = (rows[failing] ?? rows.at(-1)).offsetTop - view.clientHeight * 0.6;
    reveal.disconnect();
  });
  reveal.observe(view);
  return view;
}

// The lines of the stack that belongs to the failing line, the innermost frame first.
function stackAt(lines, at) {
  // After a crash or a timeout Python lists the stack below, and already in that order.
  if (STACK_DUMP.test(lines[at])) return lines.slice(at);
  const above = lines.slice(0, at).reverse();
  const end = above.findIndex((line) => !line.startsWith(" "));
  return end < 0 ? above : above.slice(0, end);
}

// The number of the innermost line of a script on the stack of its failure, or 0.
function failingScriptLine({ log, message }, file) {
  const lines = logLines(log);
  const at = findFailingLine(lines, message);
  const frame = (at < 0 ? [] : stackAt(lines, at))
    .map((line) => /File "(?:[^"]*\/)?([^"/]+)", line (\d+)/.exec(line))
    .find((found) => found?.[1] === file);
  return Number(frame?.[2] ?? 0);
}
