// The list of items. Only the rows in view exist, so its cost does not grow with the corpus.

const ROW_HEIGHT = 54;

const list = {
  items: [],
  current: undefined,

  position() {
    return this.items.indexOf(this.current);
  },

  render() {
    const { scrollTop, clientHeight } = byId("list");
    const first = Math.floor(Math.min(scrollTop, this.items.length * ROW_HEIGHT) / ROW_HEIGHT);
    const inView = this.items.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1);
    byId("rows").style.height = `${this.items.length * ROW_HEIGHT}px`;
    const rows = inView.map((item, offset) => this.row(item, first + offset));
    const old = byId("rows").children;
    if (rows.length !== old.length || rows.some((row, index) => !row.isEqualNode(old[index]))) fill("rows", rows);
  },

  row(item, index) {
    const { pair, status } = logs.outcome(item);
    const { title, sentences } = articleOf(pair, "target");
    // That the other corpus lacks a pair says little: the paper's method finds far fewer.
    const differs = item.differences.some(([, kind]) => kind !== "absent");
    const row = element(
      "div",
      { className: "row", title: pair.id, ariaCurrent: String(item === this.current) },
      element("div", { lang: "ja" }, title || sentences[0] || pair.id),
      element(
        "div",
        { className: "meta" },
        statusBadge(status),
        differs && element("span", { className: "differs" }, bilingual(["≠", "不一致"])),
        element("span", {}, formatScore(item.place === "corpus" ? pair[filterFields.score.value] : pairScore(pair))),
      ),
    );
    row.dataset.index = item.index;
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  },

  scrollToCurrent() {
    const [box, top] = [byId("list"), this.position() * ROW_HEIGHT];
    byId("rows").style.height = `${this.items.length * ROW_HEIGHT}px`;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
  },
};
