// The page's one history. An edit, a verdict, a withdrawal, a choice in a dispute, a load and its removal are each one
// step. A step replaces one entry of the work and holds the entry that was there, so Undo and Redo swap the two.

const steps = {
  past: [],
  future: [],

  /** Replace an entry, as one step. `pair` is the pair that the step is about, if any. */
  take(name, entry, pair) {
    this.past.push({ name, entry: work.entry(name), pair });
    this.future = [];
    this.apply(name, entry, pair);
  },

  apply(name, entry, pair) {
    if (pair) setLog(pair.item, entry.log);
    else work.write(name, entry);
    closeNotice();
  },

  /** Give a pair's item a new log, as one step. A verdict that changes nothing is a step too, for Undo to take. */
  decide(pair, log) {
    this.take(String(pair.item.index), { log }, pair);
  },

  /** Add {log, lines, title} from files or from another page, as one step. */
  load(entry) {
    this.take(`load-${randomId()}`, entry);
  },

  /** Reverse the last step of `from`, and put it on `to`. Return that step, if there was one. */
  reverse(from, to) {
    const step = from.pop();
    if (!step) return undefined;
    const { name, entry, pair } = step;
    to.push({ name, entry: work.entry(name), pair });
    this.apply(name, entry, pair);
    return step;
  },

  clear() {
    [this.past, this.future] = [[], []];
  },

  /** Take in what other tabs have stored. Steps on those entries are dropped, as they would undo that tab's work. */
  takeInOtherTabs(keys) {
    const changed = new Set(work.refresh(keys));
    if (!changed.size) return;
    const untouched = ({ name }) => !changed.has(name);
    [this.past, this.future] = [this.past.filter(untouched), this.future.filter(untouched)];
    closeNotice();
  },
};
