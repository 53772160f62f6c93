// How earlier decisions, or the other corpus, differ from what the method made. The kinds are those of DIFFERENCES.
//
// A pair's `compared` is the same pair in the other corpus: a labelling, or {kind} if it is rejected or has other text,
// or {} if it has no links. An item is `missed` if the method did not pair it.

/** Return how a decision or a `compared` differs from a labelling, or undefined if it says nothing. */
function difference(labelling, other) {
  if (other.verdict === "reject") return "rejected";
  if (!other.links) return other.kind;
  if (!sameSentences(labelling, other)) return "other sentences";
  if (String(labelling.links) !== String(other.links)) return "links";
  return sameAlignment(labelling, other) ? "same" : "insertions";
}

const earlierOpinionsOn = (pair) => opinionsAmong(pair.item.earlier.filter(isOn(pair)));

function differencesOfAnnotations({ pairs: [first, ...others], missed, earlier }) {
  if (!earlier.length) return [];
  const kinds = earlierOpinionsOn(first).map((decision) => {
    const kind = difference(first, decision);
    return missed && kind !== "rejected" && kind !== "other sentences" ? "added" : kind;
  });
  return others.flatMap(earlierOpinionsOn).some(accepts) ? [...kinds, "other source"] : kinds;
}

/** Return how the other corpus differs from an item, as its earlier decisions have left it. */
function differenceOfOtherCorpus({ pairs, place, earlier }) {
  const pairedThere = pairs.some(inOtherCorpus);
  if (place !== "corpus") return pairedThere ? "added" : undefined;
  const acceptance = opinionsAmong(earlier).find(accepts);
  const pair = acceptance ? pairOf(acceptance) : pairs[0];
  if (pair.compared) return difference(acceptance ?? pair, pair.compared);
  return pairedThere ? "other source" : "absent";
}

/** Return each way in which an item differs, as [reference, kind]. They are those of the page as it was built. */
function differencesOf(item) {
  item.differences ??= [
    ...distinct(differencesOfAnnotations(item)).map((kind) => ["annotations", kind]),
    ["corpus", PAGE.comparing && differenceOfOtherCorpus(item)],
  ].filter(([, kind]) => kind && kind !== "same");
  return item.differences;
}
