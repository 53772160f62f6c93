// Undo and redo. A step holds a pair, and the decisions made here on its item before the step.

const steps = {
  past: [],
  future: [],

  /** Make `change` to the decisions on a pair's item as one step. */
  take(pair, change) {
    const before = madeHere(pair.item);
    change();
    const after = madeHere(pair.item);
    if (before.length === after.length && before.every((old) => after.some((it) => sameDecision(old, it)))) return;
    this.past.push({ pair, before });
    this.future = [];
  },

  /** Undo or redo a step, and return its pair. */
  travel(from, to) {
    if (!from.length) return undefined;
    const { pair, before } = from.pop();
    const now = madeHere(pair.item);
    to.push({ pair, before: now });
    for (const decision of now) {
      if (!before.some((old) => old.pair === decision.pair)) takeBack(pairOf(decision));
    }
    for (const decision of before) decide(pairOf(decision), decision);
    return pair;
  },

  forget(isAffected) {
    const others = (step) => !isAffected(step.pair.item);
    [this.past, this.future] = [this.past.filter(others), this.future.filter(others)];
  },
};
