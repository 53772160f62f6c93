// The two articles of one pair, side by side. A sentence is named by {side, number}.

const sameSentence = (a, b) => a?.side === b?.side && a?.number === b?.number;

const board = {
  pair: undefined,
  /** The side of a dispute that was asked for. */
  preferred: undefined,
  /** Waiting for a sentence on the other side to link to. */
  selected: undefined,
  /** Under the pointer, or where the keyboard is. */
  pointed: undefined,
  wires: [],

  get shown() {
    return labellingShown(this.pair, this.preferred);
  },

  textOf({ side, number }) {
    return sentencesOf(this.pair, this.shown, side)[number - 1];
  },

  open(pair) {
    const sides = this.pair?.item === pair.item ? ["source"] : SIDES;
    Object.assign(this, { pair, selected: undefined, pointed: undefined, wires: [] });
    for (const side of sides) {
      const { id, date, title } = articleOf(pair, side);
      const facts = [id, date].filter(Boolean).map((fact) => element("span", {}, fact));
      const heading = element("p", {}, element("b", {}, bilingual(SIDE_NAMES[side])), facts);
      fill(`${side}-head`, heading, element("h2", { lang: "ja" }, title));
      fill(side);
      byId(side).scrollTop = 0;
    }
  },

  /** Sentences are changed in place, which keeps focus and scroll. */
  resize(side, count) {
    const column = byId(side);
    if (column.children.length !== count) this.selected = this.pointed = undefined;
    while (column.children.length > count) column.lastChild.remove();
    for (let number = column.children.length + 1; number <= count; number++) {
      const parts = [element("div", { className: "meta" }), element("p", { lang: "ja" }), element("div", { className: "lender" })];
      column.append(element("li", { value: number, tabIndex: number > 1 ? -1 : 0 }, parts));
    }
  },

  update() {
    const { pair, shown } = this;
    const sizes = sizesOf(pair, shown);
    SIDES.forEach((side, end) => this.resize(side, sizes[end]));
    const [labels, rivals, { selected }] = [labelsOf(shown, sizes), rivalsOf(pair, shown), this];
    const selectedWording = selected && wordingOf([this.textOf(selected)]);
    for (const side of SIDES) {
      const [texts, others] = [side, otherSide(side)].map((it) => sentencesOf(pair, shown, it));
      const [partners, ...theirs] = [shown, ...rivals].map(({ links }) => partnersOf(links, side, texts.length));
      texts.forEach((text, index) => {
        const [sentence, label] = [{ side, number: index + 1 }, labels[side][index]];
        const node = sentenceElement(sentence);
        const [facts, body, origin] = node.children;
        const wording =
          selected?.side === otherSide(side) ? selectedWording : wordingOf(partners[index].map((it) => others[it - 1]));
        const notes = rivals.map((rival, which) => rivalNote(rival, shown, sentence, theirs[which][index], partners[index]));
        const lender = label === "insert" && lenderOf(pair, text);
        node.className = `sentence ${label} ${sameSentence(sentence, selected) ? "selected" : ""}`;
        replaceIfChanged(facts, sentenceFacts(pair, shown, sentence, label, partners[index]), notes, sentenceTools(index === texts.length - 1));
        replaceIfChanged(body, marked(text, wording));
        replaceIfChanged(origin, lender && lenderNote(lender, text));
      });
    }
    const missing = alignmentOf(rivals.flatMap(({ links }) => links), []).links.filter((link) => linkIndex(shown, link) < 0);
    this.wires = [
      ...missing.map((link) => ({ link, style: "theirs" })),
      ...shown.links.map((link) => ({ link, style: labels.source[link[0] - 1] })),
    ];
    byId("board").classList.toggle("rejected", verdictOn(pair) === "reject");
    this.highlight();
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

  /** Bring out the links of the selected sentence, or else of the one pointed at. */
  highlight() {
    if (!this.pair) return;
    const focus = this.selected ?? this.pointed;
    const partners = focus ? this.partnerElements(focus) : [];
    for (const node of byId("board").querySelectorAll(".near")) node.classList.remove("near");
    for (const node of partners.length ? [sentenceElement(focus), ...partners] : []) node.classList.add("near");
    drawWires(this.wires, partners.length > 0 && focus);
  },
};

/** The sentence that an element is part of, if any. */
function sentenceAt(node) {
  const item = node?.closest?.(".sentence");
  return item ? { side: item.parentElement.id, number: item.value } : undefined;
}
