// Which items are listed. Filters run when they change, so an item stays while it is being corrected.

const filterForm = byId("filters");
const filterFields = filterForm.elements;
const shelfOf = (item) => (item.place === "corpus" ? "paired" : "unpaired");

/** Offer only what this page can be filtered by. */
function setUpFilters() {
  const offer = (select, value, names) => select.add(new Option(names.join(" "), value));
  for (const [status, names] of Object.entries(STATUSES)) {
    if (!["short", "compared"].includes(status) || ITEMS.some(({ place }) => place === status)) {
      offer(filterFields.status, status, names);
    }
  }
  for (const [label, names] of Object.entries(LABELS)) offer(filterFields.operation, label, names);
  if (ITEMS.some(({ pairs }) => pairs[0].borrowed)) offer(filterFields.operation, "borrowed", BORROWED);
  for (const [score, names] of Object.entries(SCORES)) {
    if (ITEMS.some(({ pairs }) => score in pairs[0])) offer(filterFields.score, score, names);
  }
  const differences = Map.groupBy(ITEMS.flatMap((item) => item.differences), String);
  for (const [value, all] of [...differences].sort()) {
    const [english, japanese] = differenceName(...all[0]);
    offer(filterFields.disagreement, value, [`${english} (${formatCount(all.length)})`, japanese]);
  }
  byId("scores").hidden = !filterFields.score.length;
  byId("shelves").hidden = ITEMS.every((item) => item.place === "corpus");
  for (const part of [filterFields.disagreement, ...filterFields.disagreement.labels]) part.hidden = !differences.size;
}

const searchable = (text) => text.normalize("NFKC").toLowerCase();
const searchTexts = new Map();

function searchText(pair) {
  if (!searchTexts.has(pair)) {
    const parts = SIDES.map((side) => articleOf(pair, side)).flatMap(({ id, title, sentences }) => [id, title, ...sentences]);
    searchTexts.set(pair, searchable([pair.id, ...parts].join("\n")));
  }
  return searchTexts.get(pair);
}

/** Fold the texts a few at a time in the background, so that the first search is as quick as the rest. */
function prepareSearch(start = 0) {
  for (const item of ITEMS.slice(start, start + 100)) searchText(logs.outcome(item).pair);
  if (start < ITEMS.length) setTimeout(prepareSearch, 0, start + 100);
}

function hasLabel({ pair, decision }, label) {
  if (label === "borrowed") return Boolean(pair.borrowed);
  const labelling = decision?.links ? decision : pair;
  const { source, target } = labelsOf(labelling, sizesOf(pair, labelling));
  return source.includes(label) || target.includes(label);
}

/** The items that pass, on either shelf. */
function filteredItems() {
  const { text, status, operation, disagreement, score, most, lowestFirst } = Object.fromEntries(new FormData(filterForm));
  const words = searchable(text).split(/\s+/).filter(Boolean);
  const scoreOf = (item) => logs.outcome(item).pair[score];
  const items = ITEMS.filter(
    (item) =>
      (most === "1" || scoreOf(item) <= Number(most)) &&
      (!status || logs.outcome(item).status === status) &&
      (!disagreement || item.differences.some((difference) => String(difference) === disagreement)) &&
      (!operation || hasLabel(logs.outcome(item), operation)) &&
      words.every((word) => searchText(logs.outcome(item).pair).includes(word)),
  );
  return lowestFirst ? items.sort((a, b) => (scoreOf(a) ?? 2) - (scoreOf(b) ?? 2)) : items;
}
