// Builds elements. A string becomes a text node, never markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) node.append(child);
  }
  return node;
}

function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function setChildren(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

// The address of a view. Parameters without a value are left out.
function address(view, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${String(query) ? `?${query}` : ""}`;
}

function link(href, ...children) {
  return el("a", { href }, children);
}

// Null unless the address is on the web, since it comes from a case or a package.
function webLink(href, ...children) {
  return /^https?:\/\//.test(href) ? el("a", { href, rel: "noreferrer" }, children) : null;
}

function quiet(...children) {
  return el("span", { class: "quiet" }, children);
}

function notice(...children) {
  return el("p", { class: "notice" }, children);
}

function hero(eyebrow, heading, ...rest) {
  return el("header", { class: "hero" }, eyebrow, el("h1", { tabindex: -1 }, heading), rest);
}

function eyebrow(tone, ...children) {
  return el("p", { class: `eyebrow ${tone}` }, children);
}

function card(heading, ...children) {
  return el("section", { class: "card" }, heading ? el("h2", {}, heading) : null, children);
}

// Of [term, description] pairs, but for those with no description.
function facts(pairs) {
  const rows = pairs
    .filter(([, description]) => description)
    .map(([term, description]) => [el("dt", {}, term), el("dd", {}, description)]);
  return el("dl", { class: "facts" }, rows);
}

// Each row is a list of the contents of its cells.
function table(headings, rows) {
  const head = el(
    "tr",
    {},
    headings.map((text) => el("th", { scope: "col" }, text)),
  );
  const body = rows.map((cells) =>
    el(
      "tr",
      {},
      cells.map((cell) => el("td", {}, cell)),
    ),
  );
  return el(
    "div",
    { class: "scroll", tabindex: 0 },
    el("table", { class: "list" }, el("thead", {}, head), el("tbody", {}, body)),
  );
}

// Its contents are built when it is first opened.
function folded(summary, build) {
  const details = el("details", {}, el("summary", {}, summary));
  details.addEventListener("toggle", () => fill(details, {}, [build()]), { once: true });
  return details;
}

// Each option is [value, text].
function chooser(label, options, chosen, choose) {
  const select = el(
    "select",
    { "aria-label": label, "data-focus": label, onchange: () => choose(select.value) },
    options.map(([value, text]) => el("option", { value }, text)),
  );
  select.value = chosen ?? "";
  return select;
}

function searchBox(label, value, search) {
  const input = el("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    value,
    oninput: () => search(input.value),
  });
  return input;
}

// Whether each word of a search is in one of the texts.
function matches(search, ...texts) {
  const all = texts.join("\n").toLowerCase();
  return (search ?? "")
    .toLowerCase()
    .split(/\s+/)
    .every((word) => all.includes(word));
}

// A box that is drawn again whenever its width changes. The style sheet gives its height.
function drawing(attributes, draw) {
  const box = el("div", attributes);
  let drawn = 0;
  const observer = new ResizeObserver(() => {
    if (!box.isConnected && drawn) observer.disconnect();
    if (box.clientWidth === 0 || box.clientWidth === drawn) return;
    drawn = box.clientWidth;
    setChildren(box, draw(drawn, box.clientHeight));
  });
  observer.observe(box);
  return box;
}

function addCopyButton(figure) {
  const text = figure.querySelector("pre");
  const button = el("button", { type: "button", "aria-live": "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
  figure.querySelector("figcaption").append(button);
  // A command wraps between its words, and not at their hyphens.
  if (text.textContent.length < 500) {
    const pieces = text.textContent.split(/(\s+)/);
    setChildren(
      text,
      pieces.map((piece, i) => (i % 2 ? piece : el("span", {}, piece))),
    );
  }
  return figure;
}

function copyable(caption, text) {
  return addCopyButton(
    el(
      "figure",
      { class: "copyable" },
      el("figcaption", {}, caption),
      el("pre", { tabindex: 0 }, text),
    ),
  );
}
