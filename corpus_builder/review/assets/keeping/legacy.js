// The work that pages of earlier releases left in the browser's storage. No other script knows their formats.

/** Return the decisions in a stored entry of 0.1.0 or 0.2.0, as this release stores them. The entry stays as it is. */
function legacyDecisions(key, entry) {
  const [format, pageKey, name] = key.split(":");
  if (format === "1") return decisionsOfFirstRelease(pageKey, name, entry);
  return format === "2" ? (entry.log ?? []).map(decisionOfSecondRelease) : [];
}

/** Convert an entry of 0.1.0, which kept one state for each pair under the pair's key, and had no decision ids. */
function decisionsOfFirstRelease(pageKey, pairKey, { links, inserted, verdict, time, saved, inFile }) {
  const { pair, sentences } = pairOfOldKey(pairKey);
  if (!pair) return [];
  const arrived = pair.item.earlier.filter(isOn(pair));
  // A download may have been refused, so `saved` is believed only if a decision has arrived.
  if (saved && arrived.length) return [];
  // With no verdict, the entry matters only if it takes back what a file has brought.
  if (!verdict && !(inFile && arrived.length)) return [];
  const decision = plainDecision(pair, {
    id: `${pageKey.slice(0, 4)}${pairKey.slice(0, 8)}${time.toString(16)}`,
    verdict: { rejected: "reject", null: "withdraw" }[verdict] ?? "accept",
    by: "person",
    annotator: null,
    at: isoTime(time),
    started_from: "unknown",
    replaces: inFile ? arrived.filter(({ at }) => !at).map(({ id }) => id) : [],
    links,
    inserted,
    sentences,
  });
  return [decision];
}

/** Convert a decision of 0.2.0. Its pages kept one store for all annotators, so its author counts as its owner. */
function decisionOfSecondRelease(decision) {
  const { pair, sentences } = pairOfOldKey(decision.pair);
  const located = pair && { pair: pair.key, pairId: pair.id, sentences: decision.sentences ?? sentences };
  return { ...decision, ...located, owner: decision.annotator };
}

let decisionsByOldKey;

/**
 * Return the {pair} that an earlier release knew by this key, and the {sentences} that its numbers then counted.
 *
 * Those releases showed a decided pair with the text of its annotation, so its key followed from that text.
 */
function pairOfOldKey(key) {
  if (PAIR_BY_KEY.has(key)) return { pair: PAIR_BY_KEY.get(key) };
  decisionsByOldKey ??= new Map(ITEMS.flatMap(({ earlier }) => earlier).map((decision) => [decision.saw, decision]));
  const decision = decisionsByOldKey.get(key);
  return decision && !decision.outdated ? { pair: pairOf(decision), sentences: decision.sentences } : {};
}
