// Which pairs are listed. Filters run when they change, so a pair stays while it is being corrected.

const filterForm = byId("filters");
const filterFields = filterForm.elements;

/** How others disagree with the links as given: about the "links", or about the "pair" itself. */
function disagreements(pair) {
  return pair.opinions.flatMap((opinion) => {
    if (opinion.verdict !== "links") return ["pair"];
    return sameAlignment(opinion, pair) ? [] : ["links"];
  });
}

/** Offer only what this corpus can be filtered by. */
function setUpFilters() {
  const offer = (select, names, present = () => true) => {
    for (const name of Object.keys(names).filter(present)) select.add(new Option(names[name].join(" "), name));
  };
  offer(filterFields.status, STATUSES);
  offer(filterFields.operation, LABELS);
  offer(filterFields.score, SCORES, (name) => PAIRS.some((pair) => name in pair));
  byId("scores").hidden = !filterFields.score.length;
  if (!PAIRS.some((pair) => pair.opinions.length)) {
    filterFields.disagreement.disabled = true;
    filterFields.disagreement.title = "Make the page with --annotations or --compare.";
  }
}

const searchable = (text) => text.normalize("NFKC").toLowerCase();
const searchTexts = new Map();

function searchText(pair) {
  if (!searchTexts.has(pair)) {
    const parts = SIDES.flatMap((side) => [pair[side].id, pair[side].title, ...pair[side].sentences]);
    searchTexts.set(pair, searchable([pair.id, ...parts].join("\n")));
  }
  return searchTexts.get(pair);
}

/** Fold the texts a few at a time in the background, so that the first search is as quick as the rest. */
function prepareSearch(start = 0) {
  PAIRS.slice(start, start + 100).forEach(searchText);
  if (start < PAIRS.length) setTimeout(prepareSearch, 0, start + 100);
}

function hasLabel(pair, label) {
  const { source, target } = labelsOf(pair, decisions.of(pair));
  return source.includes(label) || target.includes(label);
}

function filteredPairs() {
  const { text, status, operation, disagreement, score, most, lowestFirst } = Object.fromEntries(new FormData(filterForm));
  const words = searchable(text).split(/\s+/).filter(Boolean);
  const pairs = PAIRS.filter(
    (pair) =>
      (most === "1" || pair[score] <= Number(most)) &&
      (!status || decisions.status(pair) === status) &&
      (!disagreement || disagreements(pair).some((kind) => ["any", kind].includes(disagreement))) &&
      (!operation || hasLabel(pair, operation)) &&
      words.every((word) => searchText(pair).includes(word)),
  );
  return lowestFirst ? pairs.sort((a, b) => (a[score] ?? 2) - (b[score] ?? 2)) : pairs;
}
