// The list of pairs. Only the rows in view exist, so its cost does not grow with the corpus.

const ROW_HEIGHT = 54;

const list = {
  pairs: [],
  current: undefined,

  position() {
    return this.pairs.indexOf(this.current);
  },

  render() {
    const { scrollTop, clientHeight } = byId("list");
    const first = Math.floor(Math.min(scrollTop, this.pairs.length * ROW_HEIGHT) / ROW_HEIGHT);
    const inView = this.pairs.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1);
    byId("rows").style.height = `${this.pairs.length * ROW_HEIGHT}px`;
    byId("rows").replaceChildren(...inView.map((pair, offset) => this.row(pair, first + offset)));
  },

  row(pair, index) {
    const row = element(
      "div",
      { className: "row", title: pair.id, ariaCurrent: String(pair === this.current) },
      element("div", { lang: "ja" }, pair.target.title || pair.target.sentences[0] || pair.id),
      element(
        "div",
        { className: "meta" },
        statusBadge(decisions.status(pair)),
        disagreements(pair).length > 0 && element("span", { className: "differs" }, bilingual(["≠", "不一致"])),
        element("span", {}, formatScore(pair[filterFields.score.value])),
      ),
    );
    row.dataset.key = pair.key;
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  },

  scrollToCurrent() {
    const [box, top] = [byId("list"), this.position() * ROW_HEIGHT];
    byId("rows").style.height = `${this.pairs.length * ROW_HEIGHT}px`;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
  },
};
