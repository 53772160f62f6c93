// Keeps the top bar, the list and the open pair in step with the decisions.

const actionButton = (name) => document.querySelector(`[data-action="${name}"]`);

/** The item that the person last went to. Filters may hide it for a while, and then it comes back. */
let bookmark;

/** `keepShelf` is for when the person has just picked one. Otherwise an empty one gives way. */
function applyFilters(keepShelf = false) {
  const shelves = { paired: [], unpaired: [], ...Object.groupBy(filteredItems(), shelfOf) };
  const filled = [bookmark && shelfOf(bookmark), "paired", "unpaired"].find((shelf) => shelves[shelf]?.length);
  if (!keepShelf && filled) filterFields.shelf.value = filled;
  list.items = shelves[filterFields.shelf.value];
  filterFields.bound.value = `≤ ${formatScore(filterFields.most.valueAsNumber)}`;
  for (const shelf in shelves) fill(`${shelf}-count`, formatCount(shelves[shelf].length));
  const total = ITEMS.filter((item) => shelfOf(item) === filterFields.shelf.value).length;
  fill("shown", bilingual([`${formatCount(list.items.length)} of ${formatCount(total)}`, "件"]));
  const item = list.items.includes(bookmark) ? bookmark : list.items[0];
  display(item, item === list.current ? board.pair : undefined);
  if (keepShelf) bookmark = item ?? bookmark;
}

/** Go to an item: to one of its pairs, or else to the one that stands. */
function show(item, pair) {
  if (item !== list.current) byId("notice").hidden = true;
  storage.remember("position", item.pairs[0].key);
  bookmark = item;
  display(item, pair);
}

function display(item, pair = item && logs.outcome(item).pair) {
  list.current = item;
  byId("pair").hidden = !item;
  byId("nothing").hidden = Boolean(item);
  if (item && pair !== board.pair) board.open(pair);
  list.scrollToCurrent();
  render();
}

function render() {
  renderProgress();
  if (list.current) {
    renderPairBar(board.pair);
    renderPanels(board.pair);
    board.update();
  }
  list.render();
}

/** Targets that fell short count only once they are decided: nobody has to go through them all. */
function renderProgress() {
  const statuses = ITEMS.map((item) => logs.outcome(item).status);
  const due = statuses.filter((status) => status !== "short" && status !== "compared");
  const decided = due.filter((status) => !["open", "model", "disputed"].includes(status)).length;
  const [disputed, unsaved] = [due.filter((status) => status === "disputed").length, logs.unsavedCount()];
  Object.assign(byId("progress"), { max: due.length || 1, value: decided });
  fill("decided", bilingual([`${formatCount(decided)} / ${formatCount(due.length)} decided`, "判断済み"]));
  fill("disputed", disputed > 0 && bilingual([`▲ ${formatCount(disputed)} disputed`, "対立"]));
  fill("unsaved", unsaved > 0 && bilingual([`${formatCount(unsaved)} unsaved`, "未保存"]));
  byId("storage-alarm").hidden = !storage.atRisk.size;
  noteUnsavedHere(unsaved);
}

function renderPairBar(pair) {
  const [position, outcome, verdict] = [list.position(), logs.outcome(pair.item), verdictOn(pair)];
  fill("position", `${position < 0 ? "–" : formatCount(position + 1)} / ${formatCount(list.items.length)}`);
  const status = pair === outcome.pair || verdict === "disputed" ? outcome.status : verdict ? "rejected" : undefined;
  fill("status", status ? statusBadge(status) : element("span", { className: "status" }, bilingual(["Another candidate", "別の候補"])));
  const scores = Object.keys(SCORES).filter((name) => name in pair);
  fill("facts", scores.map((name) => element("span", {}, bilingual(SCORES[name]), " ", element("b", {}, formatScore(pair[name])))));
  const accept = status === "short" ? ["✓ Rescue", "ペアにする"] : status ? ["✓ Accept", "承認"] : ["✓ Use this source", "この記事にする"];
  actionButton("accept").replaceChildren(...bilingual(accept));
  actionButton("previous").disabled = position <= 0;
  actionButton("next").disabled = position === list.items.length - 1;
  actionButton("undo").disabled = !steps.past.length;
  actionButton("withdraw").disabled = !verdict;
}
