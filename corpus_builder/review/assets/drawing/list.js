// The list of items, and the filters that choose them.
// Filters run only when they change, so an item stays in the list while it is being corrected.

const filterForm = byId("filters");
const filterFields = filterForm.elements;
const shelfOf = (item) => (item.place === "corpus" ? "paired" : "unpaired");

/** Tell whether anyone disagrees. That the other corpus lacks a pair says little, as one method finds far fewer. */
const isContested = (item) => differencesOf(item).some(([, kind]) => kind !== "absent");

const ORDER_KEY = `order:${PATH_HASH}`;

/** Fill the menus with only what this page can be filtered and sorted by. */
function setUpMenus() {
  const offer = (menu, value, names) => menu.append(element("option", { value, names }));
  offer(filterFields.status, "", ["Status: all", "状態：すべて"]);
  offer(filterFields.operation, "", ["Operation: all", "ラベル：すべて"]);
  offer(filterFields.disagreement, "", ["Agreed or not", "不一致：問わない"]);
  const occurs = {
    short: ITEMS.some(({ place }) => place === "short"),
    compared: ITEMS.some(({ place }) => place === "compared"),
    outdated: ITEMS.some(({ earlier }) => earlier.some(({ outdated }) => outdated)),
  };
  for (const [status, names] of Object.entries(STATUSES)) {
    if (occurs[status] ?? true) offer(filterFields.status, status, names);
  }
  for (const [label, names] of Object.entries(LABELS)) offer(filterFields.operation, label, names);
  if (ITEMS.some(({ pairs }) => pairs[0].borrowed)) offer(filterFields.operation, "borrowed", BORROWED);
  for (const [score, names] of Object.entries(SCORES)) {
    if (ITEMS.some(({ pairs }) => score in pairs[0])) offer(filterFields.score, score, names);
  }
  const differences = Map.groupBy(ITEMS.flatMap(differencesOf), String);
  offer(filterFields.disagreement, "any", ["Any disagreement", "不一致あり"]);
  for (const [reference, names] of Object.entries(REFERENCES)) {
    const group = element("optgroup", { names });
    for (const [kind, [english, japanese]] of Object.entries(DIFFERENCES)) {
      const count = differences.get(`${reference},${kind}`)?.length;
      if (count) offer(group, `${reference},${kind}`, [english, `${japanese} (${formatCount(count)})`]);
    }
    if (group.firstChild) filterFields.disagreement.append(group);
  }
  const possible = { doubt: HAS_DOUBTS, score: filterFields.score.length > 0 };
  const orders = Object.keys(ORDERS).filter((order) => possible[order] ?? true);
  for (const order of orders) offer(byId("order"), order, ORDERS[order].names);
  byId("order").value = [storage.recall(ORDER_KEY), "doubt", "corpus"].find((order) => orders.includes(order));
  byId("scores").hidden = !filterFields.score.length;
  byId("shelves").hidden = ITEMS.every((item) => item.place === "corpus");
  filterFields.disagreement.hidden = !differences.size;
}

const searchable = (text) => text.normalize("NFKC").toLowerCase();
const searchTexts = new Map();

function searchText(pair) {
  if (!searchTexts.has(pair)) {
    const articles = SIDES.map((side) => articleOf(pair, side));
    const parts = articles.flatMap(({ id, title, sentences }) => [id, title, ...sentences]);
    searchTexts.set(pair, searchable([pair.id, ...parts].join("\n")));
  }
  return searchTexts.get(pair);
}

/** Fold the texts a few at a time in the background, so that the first search is as quick as the rest. */
function prepareSearch(start = 0) {
  for (const item of ITEMS.slice(start, start + 100)) searchText(work.outcome(item).pair);
  if (start < ITEMS.length) setTimeout(prepareSearch, 0, start + 100);
}

function hasLabel({ pair, decision }, label) {
  if (label === "borrowed") return Boolean(pair.borrowed);
  const labelling = decision?.links ? decision : pair;
  const { source, target } = labelsOf(labelling, sizesOf(pair, labelling));
  return source.includes(label) || target.includes(label);
}

function hasDifference(item, wanted) {
  return wanted === "any" ? isContested(item) : differencesOf(item).map(String).includes(wanted);
}

const scoreOf = (item) => work.outcome(item).pair[filterFields.score.value];

/** Return all items in an order. Those of the library cover only the corpus, so the unpaired ones keep their own. */
function itemsInOrder(order) {
  if (order === "corpus") return ITEMS;
  if (order === "score") return ITEMS.toSorted((a, b) => (scoreOf(a) ?? 2) - (scoreOf(b) ?? 2));
  const ordered = PAGE.orders[order].map((key) => PAIR_BY_KEY.get(key).item);
  // What was decided before the page was made has no errors left. What is decided here keeps its place.
  const isDone = (item) => order === "doubt" && outcomeOf(item, item.earlier).decision;
  return distinct([...ordered.filter((item) => !isDone(item)), ...ITEMS]);
}

/** Return the items that pass the filters, paired and unpaired alike, in the chosen order. */
function filteredItems() {
  const { text, status, operation, disagreement, most } = Object.fromEntries(new FormData(filterForm));
  const words = searchable(text).split(/\s+/).filter(Boolean);
  return itemsInOrder(byId("order").value).filter(
    (item) =>
      (most === "1" || scoreOf(item) <= Number(most)) &&
      (!status || work.outcome(item).status === status) &&
      (!disagreement || hasDifference(item, disagreement)) &&
      (!operation || hasLabel(work.outcome(item), operation)) &&
      words.every((word) => searchText(work.outcome(item).pair).includes(word)),
  );
}

const ROW_HEIGHT = 54;

/** The list. Only the rows in view exist, so its cost does not grow with the corpus. */
const list = {
  items: [],
  current: undefined,

  position() {
    return this.items.indexOf(this.current);
  },

  render() {
    const { scrollTop, clientHeight } = byId("list");
    const first = Math.floor(Math.min(scrollTop, this.items.length * ROW_HEIGHT) / ROW_HEIGHT);
    const inView = this.items.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1);
    byId("rows").style.height = `${this.items.length * ROW_HEIGHT}px`;
    const rows = inView.map((item, offset) => this.row(item, first + offset));
    const old = byId("rows").children;
    if (rows.length !== old.length || rows.some((row, index) => !row.isEqualNode(old[index]))) fill("rows", rows);
  },

  row(item, index) {
    const { pair, status } = work.outcome(item);
    const { title, sentences } = articleOf(pair, "target");
    const score = formatScore(item.place === "corpus" ? pair[filterFields.score.value] : pairScore(pair));
    const marks = markedDoubts(pair).length;
    const row = element(
      "div",
      { className: "row", title: pair.id, ariaCurrent: String(item === this.current) },
      element("div", { lang: "ja" }, title || sentences[0] || pair.id),
      element(
        "div",
        { className: "meta" },
        statusBadge(status),
        isContested(item) && element("span", { className: "differs" }, "≠ 不一致"),
        marks > 0 && element("span", { className: "doubt", title: "Doubts 要確認" }, `? ${marks}`),
        element("span", {}, score),
      ),
    );
    row.dataset.index = item.index;
    row.style.top = `${index * ROW_HEIGHT}px`;
    return row;
  },

  scrollToCurrent() {
    const [box, top] = [byId("list"), this.position() * ROW_HEIGHT];
    byId("rows").style.height = `${this.items.length * ROW_HEIGHT}px`;
    box.scrollTop = Math.min(top, Math.max(box.scrollTop, top + ROW_HEIGHT - box.clientHeight));
  },
};
