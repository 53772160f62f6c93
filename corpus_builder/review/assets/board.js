// The two articles of one pair, side by side. A sentence is named by {side, number}.

const SIDE_NAMES = { source: ["Source", "難解な記事"], target: ["Target", "平易な記事"] };
const sameSentence = (a, b) => a?.side === b?.side && a?.number === b?.number;

const board = {
  pair: undefined,
  /** Waiting for a sentence on the other side to link to. */
  selected: undefined,
  /** Under the pointer, or where the keyboard is. */
  pointed: undefined,
  wires: [],

  /** Build the sentences once; `update` then changes them in place, which keeps focus and scroll. */
  open(pair) {
    Object.assign(this, { pair, selected: undefined, pointed: undefined, wires: [] });
    for (const side of SIDES) {
      const { id, date, title, sentences } = pair[side];
      const facts = [id, date].filter(Boolean).map((fact) => element("span", {}, fact));
      byId(`${side}-head`).replaceChildren(
        element("p", {}, element("b", {}, bilingual(SIDE_NAMES[side])), facts),
        element("h2", { lang: "ja" }, title),
      );
      const parts = () => [element("div", { className: "meta" }), element("p", { lang: "ja" })];
      byId(side).replaceChildren(
        ...sentences.map((_, index) => element("li", { value: index + 1, tabIndex: index ? -1 : 0 }, parts())),
      );
      byId(side).scrollTop = 0;
    }
  },

  update() {
    const { pair, selected } = this;
    const decision = decisions.of(pair);
    const labels = labelsOf(pair, decision);
    const opinions = pair.opinions.filter(({ verdict }) => verdict === "links");
    const selectedWording = selected && wordingOf([pair[selected.side].sentences[selected.number - 1]]);
    for (const side of SIDES) {
      const [own, others] = [pair[side].sentences, pair[otherSide(side)].sentences];
      const [partners, ...theirs] = [decision, ...opinions].map(({ links }) => partnersOf(links, side, own.length));
      own.forEach((text, index) => {
        const sentence = { side, number: index + 1 };
        const node = sentenceElement(sentence);
        const wording =
          selected?.side === otherSide(side)
            ? selectedWording
            : wordingOf(partners[index].map((number) => others[number - 1]));
        const notes = opinions.map((opinion, which) =>
          this.difference(sentence, opinion, theirs[which][index], partners[index]),
        );
        node.className = `sentence ${labels[side][index]} ${sameSentence(sentence, selected) ? "selected" : ""}`;
        replaceIfChanged(node.firstChild, [...this.meta(sentence, labels[side][index], partners[index]), notes]);
        const runs = sharedRuns(text, wording);
        replaceIfChanged(node.lastChild, runs.map(({ text, shared }) => (shared ? element("mark", {}, text) : text)));
      });
    }
    const missing = opinions.flatMap(({ links }) => links).filter((link) => linkIndex(decision, link) < 0);
    this.wires = [
      ...missing.map((link) => ({ link, style: "theirs" })),
      ...decision.links.map((link) => ({ link, style: labels.source[link[0] - 1] })),
    ];
    byId("board").classList.toggle("rejected", decisions.status(pair) === "rejected");
    this.highlight();
  },

  /** A sentence's number, label and partners, with the probability of each link that the method made. */
  meta({ side, number }, label, partners) {
    const named = partners.map((partner) => {
      const given = side === "source" ? linkIndex(this.pair, [number, partner]) : -1;
      const probability = formatScore(this.pair.link_probabilities?.[given]);
      return probability ? `${partner} (${probability})` : partner;
    });
    const toggle = side === "target" && !partners.length && { tabIndex: -1, title: "Insert 文の挿入 ⇄ Unaligned 未対応 (I)" };
    return [
      element("span", { className: "number" }, number),
      element(toggle ? "button" : "span", { className: "chip", ...toggle }, bilingual(LABELS[label])),
      named.length > 0 && element("span", {}, `${side === "source" ? "→" : "←"} ${named.join(", ")}`),
    ];
  },

  /** What an opinion has instead: other targets for a source, or another answer on an insertion. */
  difference({ side, number }, opinion, theirs, ours) {
    let instead;
    if (side === "source" && String(theirs) !== String(ours)) {
      instead = theirs.length ? `→ ${theirs.join(", ")}` : bilingual(LABELS.delete);
    } else if (side === "target" && !theirs.length) {
      const [inserted, ourInserted] = [opinion, decisions.of(this.pair)].map((it) => it.inserted.includes(number));
      if (inserted !== ourInserted) instead = bilingual(LABELS[inserted ? "insert" : "unaligned"]);
    }
    return instead && element("span", { className: "differs" }, `≠ ${REFERENCES[opinion.kind][0]}: `, instead);
  },

  /** Bring out the links of the selected sentence, or else of the one pointed at. */
  highlight() {
    if (!this.pair) return;
    const focus = this.selected ?? this.pointed;
    const touching = focus ? decisions.of(this.pair).links.filter((link) => touches(link, focus)) : [];
    for (const node of byId("board").querySelectorAll(".near")) node.classList.remove("near");
    for (const link of touching) {
      SIDES.forEach((side, end) => sentenceElement({ side, number: link[end] }).classList.add("near"));
    }
    drawWires(this.wires, touching.length > 0 && focus);
  },
};

/** Laying out text again is the main cost of a click in a long article, so unchanged parts stay. */
function replaceIfChanged(node, children) {
  const fresh = node.cloneNode();
  fresh.append(...children.flat().filter(Boolean));
  if (!fresh.isEqualNode(node)) node.replaceWith(fresh);
}

/** The sentence that an element is part of, if any. */
function sentenceAt(node) {
  const item = node?.closest?.(".sentence");
  return item ? { side: item.parentElement.id, number: item.value } : undefined;
}
