// What the person has decided, with undo. A decision is {links, inserted, verdict}, where the
// verdict is "accepted", "edited", "rejected" or null. A stored one also has its time, whether it is
// `saved` as it stands, and whether some version of it is `inFile`.

const undecided = ({ links, inserted }) => ({ links, inserted, verdict: null });
const sameDecision = (a, b) => a.verdict === b.verdict && sameAlignment(a, b);

const decisions = {
  entries: new Map(),
  past: [],
  future: [],

  of(pair) {
    return this.entries.get(pair) ?? undecided(pair);
  },

  isDecided(pair) {
    return Boolean(this.entries.get(pair)?.verdict);
  },

  status(pair) {
    if (!this.isDecided(pair)) return pair.rejected ? "rejected" : pair.checked ? "checked" : "open";
    const decision = this.of(pair);
    return decision.verdict === "rejected" || sameAlignment(decision, pair) ? decision.verdict : "corrected";
  },

  /** A withdrawn decision is unsaved only while a file still holds it. */
  isUnsaved(pair) {
    const { saved, inFile } = this.of(pair);
    return this.isDecided(pair) ? !saved : Boolean(inFile);
  },

  count(test) {
    return [...this.entries.keys()].filter((pair) => test.call(this, pair)).length;
  },

  /** Correcting links is a decision too, unless it only brings back the given ones. */
  edit(pair, { links, inserted }) {
    const accepted = this.of(pair).verdict === "accepted";
    const verdict = accepted ? "accepted" : sameAlignment({ links, inserted }, pair) ? null : "edited";
    this.change([[pair, { links, inserted, verdict }]]);
  },

  /** Make [pair, decision] changes as one step of the history. */
  change(changes) {
    const real = changes.filter(([pair, decision]) => !sameDecision(this.of(pair), decision));
    if (!real.length) return;
    this.past.push(this.apply(real));
    this.future = [];
  },

  /** Undo or redo a step, and return its first pair. */
  travel(from, to) {
    if (!from.length) return undefined;
    to.push(this.apply(from.pop()));
    return to.at(-1)[0][0];
  },

  /** Returns the changes that undo these. */
  apply(changes) {
    const before = changes.map(([pair]) => [pair, this.of(pair)]);
    for (const [pair, { links, inserted, verdict }] of changes) {
      this.put(pair, { links, inserted, verdict, inFile: this.of(pair).inFile });
    }
    return before;
  },

  put(pair, entry) {
    this.entries.set(pair, { ...entry, time: Date.now() });
    storage.write(pair.key, this.of(pair));
  },

  markSaved(pairs) {
    for (const pair of pairs.filter((pair) => this.isUnsaved(pair))) {
      this.put(pair, { ...this.of(pair), saved: true, inFile: this.isDecided(pair) });
    }
  },

  /** Take a pair's stored entry if it is newer. Steps on a pair changed elsewhere cannot be undone. */
  refresh(key) {
    const [pair, entry] = [PAIR_BY_KEY.get(key), storage.read(key)];
    if (!pair || !fits(entry, pair) || entry.time < this.of(pair).time) return;
    if (!sameDecision(entry, this.of(pair))) {
      const unrelated = (step) => step.every(([other]) => other !== pair);
      [this.past, this.future] = [this.past.filter(unrelated), this.future.filter(unrelated)];
    }
    this.entries.set(pair, entry);
  },

  restore() {
    const own = (area) => storage.list(area).filter(({ prefix }) => prefix === STORAGE_PREFIX);
    const overflow = own("sessionStorage");
    for (const { name } of [...own("localStorage"), ...overflow]) this.refresh(name);
    for (const { name } of overflow) storage.write(name, storage.read(name)); // There may be room now.
  },

  /** Unsaved decisions that other pages, such as this one before a rerun, hold on our open pairs. */
  stranded() {
    const found = storage.list("localStorage").flatMap(({ prefix, name }) => {
      const pair = PAIR_BY_KEY.get(name);
      const entry = pair && !this.entries.has(pair) && storage.read(name, prefix);
      return fits(entry, pair) ? [[pair, entry]] : [];
    });
    const newest = new Map(found.sort(([, a], [, b]) => a.time - b.time));
    return [...newest].filter(([, { verdict, saved }]) => verdict && !saved);
  },
};

/** Whether something read from storage or a file is an alignment of this pair. */
function fits(value, { source, target } = {}) {
  const within = (number, side) => Number.isInteger(number) && number >= 1 && number <= side.sentences.length;
  return (
    Array.isArray(value?.links) &&
    Array.isArray(value.inserted) &&
    value.links.every((link) => link?.length === 2 && within(link[0], source) && within(link[1], target)) &&
    value.inserted.every((number) => within(number, target))
  );
}
