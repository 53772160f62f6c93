// What `payload.py` put into the page. An item is one target with the pairs that it could be in.

const PAGE = JSON.parse(byId("data").textContent);
const ITEMS = PAGE.items;

// JSON Lines in a comment, which Chromium reads twice as fast as a script element.
const articleLines = byId("articles").firstChild.data.split("\n");
const parsedArticles = [];

/** Articles are most of the page, so each is parsed only when it is first needed. */
const articleAt = (index) => (parsedArticles[index] ??= JSON.parse(articleLines[index]));
const articleOf = (pair, side) => articleAt(pair[side]);

const PAIR_BY_KEY = new Map();
ITEMS.forEach((item, index) => {
  item.index = index;
  for (const pair of item.pairs) PAIR_BY_KEY.set(pair.key, Object.assign(pair, { item }));
});
const pairOf = (decision) => PAIR_BY_KEY.get(decision.pair);

/** The score that the cut-off is applied to. The refined method gives none to a distant candidate. */
const pairScore = (pair) => ("probability" in pair.item.pairs[0] ? pair.probability : pair.similarity);

let pairsById;

/** The pair with this id and these {source, target} sentences, wherever they end. */
function findPair(id, sentences) {
  pairsById ??= Map.groupBy(PAIR_BY_KEY.values(), (pair) => pair.id);
  const sameText = (pair, side) => sentences[side].join("") === articleOf(pair, side).sentences.join("");
  return pairsById.get(id)?.find((pair) => SIDES.every((side) => sameText(pair, side)));
}
