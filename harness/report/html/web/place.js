// Where the reader is in a view, so that Back and Forward can return there.

function scrollBoxes() {
  return [...document.querySelectorAll("main .scroll")];
}

function notePlace() {
  return {
    y: scrollY,
    boxes: scrollBoxes().map((box) => [box.scrollLeft, box.scrollTop]),
    href: document.activeElement.closest("main a")?.getAttribute("href"),
  };
}

function returnToPlace({ y, boxes, href }) {
  const links = href ? [...document.querySelectorAll(`main a[href="${CSS.escape(href)}"]`)] : [];

  links.find((each) => each.checkVisibility())?.focus({ preventScroll: true });
  scrollBoxes().forEach((box, i) => {
    box.scrollTo(...(boxes[i] ?? [0, 0]));
  });
  scrollTo(0, y);
}
