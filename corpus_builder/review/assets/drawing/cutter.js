// The dialog in which a person points at the place where a sentence should end.

const cutter = {
  /** The offsets between characters at which a cut leaves some text on both sides. */
  offsets: [],
  chosen: 0,
  onCut: undefined,

  /** Open the dialog at the likeliest place. `onCut` is called with the offset that is chosen. */
  open(text, onCut) {
    const characters = [...new Intl.Segmenter().segment(text)];
    const leavesText = (at) => text.slice(0, at).trim() && text.slice(at).trim();
    const offsets = characters.map(({ index }) => index).filter(leavesText);
    if (!offsets.length) return;
    const after = (marks) => offsets.find((at) => marks.test(text[at - 1]) && !/[」』）)]/.test(text[at]));
    Object.assign(this, { offsets, onCut });
    fill(
      "cutter-text",
      characters.map(({ segment, index }) => {
        const node = element("span", {}, segment);
        Object.assign(node.dataset, { start: index, end: index + segment.length });
        return node;
      }),
    );
    this.choose(after(/[。．！？!?]/) ?? after(/\s/) ?? after(/[、，」]/) ?? offsets[offsets.length >> 1]);
    byId("cutter").showModal();
  },

  choose(offset) {
    if (!this.offsets.includes(offset)) return false;
    this.chosen = offset;
    for (const node of byId("cutter-text").children) node.classList.toggle("second", node.dataset.start >= offset);
    return true;
  },

  move(count) {
    this.choose(this.offsets[this.offsets.indexOf(this.chosen) + count]);
  },

  /** Choose the nearer edge of the character under the pointer. */
  point({ target, clientX }) {
    const { left, width } = target.getBoundingClientRect();
    return this.choose(Number(target.dataset[clientX < left + width / 2 ? "start" : "end"]));
  },

  cut() {
    byId("cutter").close();
    this.onCut(this.chosen);
  },
};
