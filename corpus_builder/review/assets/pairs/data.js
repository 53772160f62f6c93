// The data that `page.py` put into the page. An item is one target, with a pair for each of its possible sources.

const PAGE = JSON.parse(byId("data").textContent);
const ITEMS = PAGE.items;

// The articles are JSON Lines in a comment, which Chromium reads twice as fast as a script element.
const articleLines = byId("articles").firstChild.data.split("\n");
const parsedArticles = [];

/** Return the article on a line. Articles are most of the page, so each is parsed only when it is needed. */
const articleAt = (index) => (parsedArticles[index] ??= JSON.parse(articleLines[index]));
const articleOf = (pair, side) => articleAt(pair[side]);

const PAIR_BY_KEY = new Map();
ITEMS.forEach((item, index) => {
  item.index = index;
  for (const decision of item.earlier) decision.earlier = true;
  for (const pair of item.pairs) PAIR_BY_KEY.set(pair.key, Object.assign(pair, { item }));
});
const pairOf = (decision) => PAIR_BY_KEY.get(decision.pair);

let pairsById;

/** Return the pairs that have this id. Pairs from different files may share one. */
function pairsWithId(id) {
  pairsById ??= Map.groupBy(PAIR_BY_KEY.values(), (pair) => pair.id);
  return pairsById.get(id) ?? [];
}

const inOtherCorpus = ({ compared }) => Boolean(compared) && compared.kind !== "rejected";

/** Return the pair that an undecided item opens with: the corpus's, or else the other corpus's, or else the best. */
function defaultPairOf({ place, pairs }) {
  return (place !== "corpus" && pairs.find(inOtherCorpus)) || pairs[0];
}

/** Return the score that the cut-off is applied to. The refined method gives none to a distant candidate. */
const pairScore = (pair) => ("probability" in pair.item.pairs[0] ? pair.probability : pair.similarity);
