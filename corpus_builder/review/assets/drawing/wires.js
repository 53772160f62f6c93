// The lines between the two articles, redrawn whenever either one scrolls.

const sentenceElement = ({ side, number }) => byId(side).children[number - 1];

function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** Draw each {link, style}, fading those that do not touch the `focus` sentence if there is one. */
function drawWires(wires, focus) {
  const frame = byId("gutter").getBoundingClientRect();
  const middle = (side, number) => {
    const { top, height } = sentenceElement({ side, number }).getBoundingClientRect();
    return top + height / 2 - frame.top;
  };
  const faded = ({ link }) => Boolean(focus) && !touches(link, focus);
  // The last line drawn takes the click where lines cross.
  const curves = wires.toSorted((a, b) => faded(b) - faded(a)).flatMap((wire) => {
    const { link, style } = wire;
    const [from, to, bend] = [middle("source", link[0]), middle("target", link[1]), frame.width / 2];
    if (Math.max(from, to) < 0 || Math.min(from, to) > frame.height) return [];
    const d = `M0 ${from} C${bend} ${from} ${bend} ${to} ${frame.width} ${to}`;
    const hint = style === "theirs" ? "Click to link クリックで対応付け" : "Click to unlink クリックで解除";
    return svgElement(
      "g",
      { class: `wire ${style} ${faded(wire) ? "faded" : ""}`, "data-link": link },
      svgElement("title", {}, `${link.join(" → ")}  ${hint}`),
      svgElement("path", { d, class: "reach" }),
      svgElement("path", { d }),
    );
  });
  replaceIfChanged(byId("wires"), curves);
}
