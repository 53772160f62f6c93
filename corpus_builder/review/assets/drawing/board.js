// The board: the two articles of one pair side by side, and the lines between them.

const sameSentence = (a, b) => a?.side === b?.side && a?.number === b?.number;
const sentenceElement = ({ side, number }) => byId(side).children[number - 1];

const board = {
  pair: undefined,
  /** The side of a dispute that was asked for. */
  preferred: undefined,
  /** The sentence that waits for one on the other side to link to. */
  selected: undefined,
  /** The sentence that the pointer or the keyboard last came to. */
  pointed: undefined,
  /** The doubts that are marked, and the number of the one that the annotator last went to. */
  doubts: [],
  visited: undefined,
  wires: [],

  get shown() {
    return labellingFor(this.pair, work.decisionsOn(this.pair.item), this.preferred);
  },

  textOf({ side, number }) {
    return sentencesOf(this.pair, this.shown, side)[number - 1];
  },

  open(pair) {
    const sides = this.pair?.item === pair.item ? ["source"] : SIDES;
    Object.assign(this, { pair, selected: undefined, pointed: undefined, doubts: [], visited: undefined, wires: [] });
    for (const side of sides) {
      const { id, date, title } = articleOf(pair, side);
      const facts = [id, date].filter(Boolean).map((fact) => element("span", {}, fact));
      const heading = element("p", {}, element("b", {}, bilingual(SIDE_NAMES[side])), facts);
      fill(`${side}-head`, heading, element("h2", { lang: "ja" }, title));
      fill(side);
      byId(side).scrollTop = 0;
    }
  },

  /** Give a side `count` sentences. They are changed in place, which keeps the focus and the scroll position. */
  resize(side, count) {
    const column = byId(side);
    if (column.children.length !== count) this.selected = this.pointed = undefined;
    while (column.children.length > count) column.lastChild.remove();
    for (let number = column.children.length + 1; number <= count; number++) {
      const [facts, origin, other] = ["meta", "origin", "alternative"].map((className) => element("div", { className }));
      const text = element("p", { lang: "ja" });
      column.append(element("li", { value: number, tabIndex: number > 1 ? -1 : 0 }, facts, text, origin, other));
    }
  },

  update() {
    const { pair, shown } = this;
    const sizes = sizesOf(pair, shown);
    const [labels, rivals] = [labelsOf(shown, sizes), rivalsOf(pair, shown)];
    this.doubts = markedDoubts(pair, shown);
    fill("pair-doubt", this.doubts.filter(({ number }) => number === WHOLE_PAIR).map(pairDoubtNote));
    SIDES.forEach((side, end) => this.resize(side, sizes[end]));
    for (const side of SIDES) this.updateSide(side, shown, labels[side], rivals);
    const rivalLinks = alignmentOf(rivals.flatMap(({ links }) => links), []).links;
    this.wires = [
      ...rivalLinks.filter((link) => linkIndex(shown, link) < 0).map((link) => ({ link, style: "theirs" })),
      ...shown.links.map((link) => ({ link, style: labels.source[link[0] - 1] })),
    ];
    byId("board").classList.toggle("rejected", verdictOn(pair) === "reject");
    this.highlight();
  },

  updateSide(side, shown, labels, rivals) {
    const { pair, selected } = this;
    const [texts, opposite] = [sentencesOf(pair, shown, side), sentencesOf(pair, shown, otherSide(side))];
    const allPartners = partnersOf(shown.links, side, texts.length);
    const inRivals = rivals.map(({ links }) => partnersOf(links, side, texts.length));
    const selectedWording = selected?.side === otherSide(side) && wordingOf([opposite[selected.number - 1]]);
    texts.forEach((text, index) => {
      const [sentence, label, partners] = [{ side, number: index + 1 }, labels[index], allPartners[index]];
      const wording = selectedWording || wordingOf(partners.map((number) => opposite[number - 1]));
      const notes = rivals.map((rival, which) => rivalNote(rival, shown, sentence, inRivals[which][index], partners));
      const tools = sentenceTools(index === texts.length - 1);
      const secondSource = label === "insert" && secondSourceOf(pair, text);
      const node = sentenceElement(sentence);
      const doubt = this.doubtAt(sentence);
      const [facts, body, origin, alternative] = node.children;
      node.className = `sentence ${label} ${sameSentence(sentence, selected) ? "selected" : ""}`;
      node.classList.toggle("doubtful", Boolean(doubt));
      replaceIfChanged(facts, sentenceFacts(pair, shown, sentence, label, partners), notes, tools);
      replaceIfChanged(body, marked(text, wording));
      replaceIfChanged(origin, secondSource && secondSourceNote(secondSource, text));
      replaceIfChanged(alternative, doubt && [doubtBadge(doubt), " ", alternativeNote(doubt, opposite, text)]);
    });
  },

  doubtAt(sentence) {
    return sentence?.side === "target" ? this.doubts.find(({ number }) => number === sentence.number) : undefined;
  },

  partnerElements(sentence) {
    const side = otherSide(sentence.side);
    const links = this.shown.links.filter((link) => touches(link, sentence));
    return links.map((link) => sentenceElement({ side, number: link[SIDES.indexOf(side)] }));
  },

  /** Scroll the other side to a sentence's partners. If not all fit, the first one wins. */
  revealPartners(sentence) {
    for (const node of this.partnerElements(sentence).reverse()) node.scrollIntoView({ block: "nearest" });
  },

  /** Bring out the links of the selected sentence, or else of the one pointed at, and those of its alternative. */
  highlight() {
    if (!this.pair) return;
    const focus = this.selected ?? this.pointed;
    const partners = focus ? this.partnerElements(focus) : [];
    for (const node of byId("board").querySelectorAll(".near")) node.classList.remove("near");
    for (const node of partners.length ? [sentenceElement(focus), ...partners] : []) node.classList.add("near");
    const { sources, alternative = [] } = this.doubtAt(focus) ?? {};
    const added = alternative.filter((number) => !sources.includes(number));
    const offered = added.map((number) => ({ link: [number, focus.number], style: "offered" }));
    drawWires([...this.wires, ...offered], partners.length + offered.length > 0 && focus);
  },
};

/** Return the sentence that an element is part of, if any. */
function sentenceAt(node) {
  const item = node?.closest?.(".sentence");
  return item ? { side: item.parentElement.id, number: item.value } : undefined;
}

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
