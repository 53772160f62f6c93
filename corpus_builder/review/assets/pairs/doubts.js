// The refined method's doubts, and what is left of them on a labelling that a person has changed.
//
// For each target sentence, a pair has `doubt`, the chance that the method gave it the wrong sources, and
// `alternatives`, its likeliest other sources. `mismatch` is the chance that the articles do not belong together, and
// `errors` is the number of the pair's sentences that are expected to be wrong for either reason.

/** The chance of being wrong from which a sentence, or a pair of articles, is marked. */
const DOUBTFUL = 0.25;
const HAS_DOUBTS = ITEMS.some(({ pairs }) => pairs[0].doubt);

/** Return, for each of a pair's sentences on one side, its number in a labelling, or 0 if it has been cut or joined. */
function numbersIn(labelling, pair, side) {
  if (!labelling.sentences) return Array.from({ length: pair.sizes[SIDES.indexOf(side)] }, (_, index) => index + 1);
  const spansOf = (sentences, end = 0) => sentences.map(({ length }) => `${end}-${(end += length)}`);
  const spans = spansOf(labelling.sentences[side]);
  return spansOf(articleOf(pair, side).sentences).map((span) => spans.indexOf(span) + 1);
}

/**
 * Return {number, chance, sources, alternative} for each target sentence that still has the method's sources.
 *
 * The numbers are those of the labelling. There is no `alternative` if one of its sentences has been cut or joined.
 */
function doubtsIn(labelling, pair) {
  if (!pair.doubt) return [];
  const [sourceNumbers, targetNumbers] = SIDES.map((side) => numbersIn(labelling, pair, side));
  const renumbered = (sources) => sources.map((number) => sourceNumbers[number - 1]);
  const [given, current] = [pair, labelling].map((it) => partnersOf(it.links, "target", sizesOf(pair, it)[1]));
  return pair.doubt.flatMap((chance, index) => {
    const [number, sources] = [targetNumbers[index], renumbered(given[index])];
    if (!number || String(sources) !== String(current[number - 1])) return [];
    const alternative = pair.alternatives && renumbered(pair.alternatives[index]);
    const usable = alternative && !alternative.includes(0) && String(alternative) !== String(sources);
    return { number, chance, sources, alternative: usable ? alternative : undefined };
  });
}

/** Give a target sentence exactly these sources. With none, it is inserted. */
function withSources(alignment, number, sources) {
  const { links, inserted } = withoutLinksOf(alignment, { side: "target", number });
  return alignmentOf([...links, ...sources.map((source) => [source, number])], [...inserted, number]);
}
