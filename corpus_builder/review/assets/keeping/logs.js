// Each item's log: the decisions that this browser adds to the page's earlier ones. One that is
// `saved` has been offered as a file, and one that is `adopted` came from a file or another page.

const logs = {
  entries: new Map(),
  outcomes: new Map(),

  of(item) {
    return this.entries.get(item)?.log ?? [];
  },

  outcome(item) {
    if (!this.outcomes.has(item)) this.outcomes.set(item, outcomeOf(item, this.of(item)));
    return this.outcomes.get(item);
  },

  /** A log's part in a saved file. Each decision names all that it replaces, so those can stay out. */
  toSave(item) {
    return standingAmong(this.of(item));
  },

  unsavedCount() {
    return [...this.entries.values()].filter(({ log }) => log.some(({ saved }) => !saved)).length;
  },

  write(item, log) {
    this.hold(item, { log, time: Date.now() });
    storage.write(String(item.index), this.entries.get(item));
  },

  hold(item, entry) {
    this.entries.set(item, entry);
    this.outcomes.delete(item);
  },

  knows({ id, pair }) {
    const { item } = PAIR_BY_KEY.get(pair);
    return [...this.of(item), ...item.earlier].some((known) => known.id === id || known.replaces.includes(id));
  },

  adopt(decisions, saved) {
    for (const decision of decisions) {
      const { item } = pairOf(decision);
      const others = this.of(item).filter(({ id }) => id !== decision.id);
      this.write(item, [...others, { ...decision, adopted: true, saved }]);
    }
  },

  /** Take a stored entry if it is newer, and return its item if that changes the decisions. */
  refresh(name) {
    const item = ITEMS[name];
    const entry = item && storage.read(name);
    if (!attempt(() => entry.log.every(isDecision)) || entry.time < this.entries.get(item)?.time) return undefined;
    const changed = JSON.stringify(entry.log) !== JSON.stringify(this.of(item));
    this.hold(item, entry);
    return changed ? item : undefined;
  },
};

/** Whether something read from storage or a file is a decision on a pair of this page. */
function isDecision(value) {
  const described = typeof value.id === "string" && value.verdict in VERDICTS && Array.isArray(value.replaces);
  return described && pairOf(value) && (!accepts(value) || fits(pairOf(value), value));
}
