// Functions on labellings. A labelling of a pair is an alignment and, if the sentence boundaries are not the pair's,
// `sentences`: {source, target}. Pairs and acceptances have these fields, so they are labellings too.

const labellingIn = ({ links, inserted, sentences }) => ({ links, inserted, sentences });
const sentencesOf = (pair, labelling, side) => labelling.sentences?.[side] ?? articleOf(pair, side).sentences;
const sizesOf = (pair, { sentences }) => (sentences ? SIDES.map((side) => sentences[side].length) : pair.sizes);
const sameSentences = (a, b) => JSON.stringify(a.sentences) === JSON.stringify(b.sentences);
const sameLabelling = (a, b) => sameAlignment(a, b) && sameSentences(a, b);

/** Tell whether these {source, target} sentences are exactly the pair's. */
function hasSentences(pair, sentences) {
  return SIDES.every((side) => sameTexts(sentences[side], articleOf(pair, side).sentences));
}

/** Return the labelling of a pair that has this alignment and these sentences. */
function labellingOf(pair, { links, inserted }, { source, target }) {
  const changed = !hasSentences(pair, { source, target });
  return { ...alignmentOf(links, inserted), sentences: changed ? { source, target } : undefined };
}

/** Tell whether a value from storage or a file is a labelling of this pair. */
function fits(pair, value) {
  return attempt(() => {
    const [sources, targets] = sizesOf(pair, value);
    const within = (number, count) => Number.isInteger(number) && number >= 1 && number <= count;
    return (
      value.links.every((link) => link.length === 2 && within(link[0], sources) && within(link[1], targets)) &&
      value.inserted.every((number) => within(number, targets))
    );
  });
}

/**
 * Find, among `pairs`, the one that has the text of these {source, target} sentences, however it was cleaned.
 *
 * Return {pair, sentences}, where the sentences are the page's text cut at the given boundaries, or undefined.
 */
function findByText(pairs, given) {
  const exact = pairs.find((pair) => hasSentences(pair, given));
  if (exact) return { pair: exact, sentences: given };
  for (const pair of pairs) {
    const [source, target] = SIDES.map((side) => dividedLike(articleOf(pair, side).sentences, given[side]));
    if (source && target) return { pair, sentences: { source, target } };
  }
  return undefined;
}

/** Give one side new sentences. `numbersOf(number, partner)` returns the new numbers of an old sentence. */
function redivided(pair, labelling, side, sentences, numbersOf) {
  const end = SIDES.indexOf(side);
  const links = labelling.links.flatMap((link) => numbersOf(link[end], link[1 - end]).map((to) => link.with(end, to)));
  const inserted = side === "target" ? labelling.inserted.flatMap((number) => numbersOf(number)) : labelling.inserted;
  const others = sentencesOf(pair, labelling, otherSide(side));
  return labellingOf(pair, { links, inserted }, { [side]: sentences, [otherSide(side)]: others });
}

/** Join a sentence and the next. The new one has the links of both. */
function withJoined(pair, labelling, { side, number }) {
  const sentences = sentencesOf(pair, labelling, side);
  const joined = sentences.toSpliced(number - 1, 2, sentences[number - 1] + sentences[number]);
  return redivided(pair, labelling, side, joined, (old) => [old > number ? old - 1 : old]);
}

/** Cut a sentence in two. Both halves keep a link, unless only one shares wording with its partner. */
function withCut(pair, labelling, { side, number }, offset) {
  const sentences = sentencesOf(pair, labelling, side);
  const halves = [sentences[number - 1].slice(0, offset), sentences[number - 1].slice(offset)];
  return redivided(pair, labelling, side, sentences.toSpliced(number - 1, 1, ...halves), (old, partner) => {
    if (old !== number) return [old > number ? old + 1 : old];
    const wording = wordingOf(partner ? [sentencesOf(pair, labelling, otherSide(side))[partner - 1]] : []);
    const both = [number, number + 1];
    const sharing = both.filter((_, half) => sharedRuns(halves[half], wording).some((run) => run.shared));
    return sharing.length ? sharing : both;
  });
}

/** Return the {id, article} that a target sentence is borrowed from, also after it has been cut or joined. */
function secondSourceOf(pair, text) {
  return pair.borrowed?.find(({ number }) => {
    const borrowed = articleOf(pair, "target").sentences[number - 1];
    return borrowed.includes(text) || text.includes(borrowed);
  });
}
