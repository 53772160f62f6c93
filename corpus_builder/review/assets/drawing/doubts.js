// The doubts that no verdict has settled yet: their marks, where the next one is, and the errors that they add up to.

/** The number under which a doubt about the two articles comes before those about the sentences. */
const WHOLE_PAIR = 0;

/** Tell whether an item has been given a verdict. After a mere correction, its other doubts are still open. */
function isSettled(item) {
  const { decision } = work.outcome(item);
  return Boolean(decision?.implied ? outcomeOf(item, work.decisionsOn(item, [])).decision : decision);
}

const standingLabelling = (pair) => labellingFor(pair, work.decisionsOn(pair.item));

/** Return the doubts that are marked on a pair, in the order of its sentences. */
function markedDoubts(pair, shown = standingLabelling(pair)) {
  if (isSettled(pair.item)) return [];
  const isMethodsChoice = pair === pair.item.pairs[0] && !verdictOn(pair);
  const ofArticles = { number: WHOLE_PAIR, chance: isMethodsChoice ? pair.mismatch : 0 };
  return [ofArticles, ...doubtsIn(shown, pair)].filter(({ chance }) => chance >= DOUBTFUL);
}

/** Return how many of an item's target sentences are expected to be wrong in the corpus, as the item stands. */
function errorsLeft(item) {
  const { pair, decision } = work.outcome(item);
  if (!decision) return item.missed ? 0 : item.pairs[0].errors;
  return isSettled(item) ? 0 : sum(doubtsIn(decision, pair).map(({ chance }) => chance));
}

/** Return the next {pair, number} with a mark, going down the list (1) or up (-1), and whether that `wraps` round. */
function doubtBeyond(direction) {
  const numbersOn = (pair, shown) => {
    const numbers = markedDoubts(pair, shown).map(({ number }) => number);
    return direction > 0 ? numbers : numbers.reverse();
  };
  const isAhead = (number) => board.visited === undefined || (number - board.visited) * direction > 0;
  const number = numbersOn(board.pair, board.shown).find(isAhead);
  if (number !== undefined) return { pair: board.pair, number };
  const [start, { length }] = [list.position(), list.items];
  for (let count = 1; count <= length; count++) {
    const position = start + count * direction;
    const { pair } = work.outcome(list.items.at(position % length));
    const [first] = numbersOn(pair);
    if (first !== undefined) return { pair, number: first, wraps: position < 0 || position >= length };
  }
  return undefined;
}

function doubtBadge({ chance }) {
  const percent = `${Math.round(chance * 100)}%`;
  const title = `Chance of being wrong 誤りの可能性: ${percent}`;
  return element("span", { className: "doubt", title }, bilingual(["Doubtful", "要確認", "?"]), ` ${percent}`);
}

/** Return the note that offers a sentence's likeliest other sources, and quotes those that it would gain. */
function alternativeNote({ sources, alternative }, sourceTexts, text) {
  if (!alternative) return [];
  const [added, wording] = [alternative.filter((number) => !sources.includes(number)), wordingOf([text])];
  const dropped = sources.filter((number) => !alternative.includes(number)).join(", ");
  const quote = (number) => element("q", { lang: "ja" }, `${number}　`, marked(sourceTexts[number - 1], wording));
  const take = toolButton("alternative", ["Take", "この案にする"], "Take the alternative 別の案にする (T)");
  take.append(" ", element("b", {}, "T"));
  return [
    element("b", {}, bilingual(["Or", "別の案"])),
    " ",
    alternative.length ? `← ${alternative.join(", ")} ` : bilingual(["no source", "もとの文なし"]),
    alternative.length > 0 && dropped && bilingual([`(not ${dropped})`, `（${dropped} は外す）`]),
    take,
    added.map(quote),
  ];
}

/** Return the line that asks whether the two articles belong together. */
function pairDoubtNote(doubt) {
  const question = [
    "These may be two different stories. If so, reject the pair or choose another source.",
    "別の話題の記事かもしれません。違っていたら、却下するか、ほかの候補を選んでください。",
  ];
  return [doubtBadge(doubt), element("span", {}, bilingual(question))];
}

function renderErrorsLeft() {
  const errors = sum(ITEMS.map(errorsLeft));
  const count = errors < 100 ? errors.toFixed(1) : formatCount(Math.round(errors));
  fill("errors-left", bilingual(["Expected errors left", "残りの誤りの見込み"]), ": ", element("b", {}, count));
}
