// The page as a whole: which pair is open, and the bars around it, kept in step with the work.

const POSITION_KEY = `position:${PAGE.key}`;
const actionButton = (name) => document.querySelector(`[data-action="${name}"]`);

/** The item that the person last went to. Filters may hide it for a while, and then it comes back. */
let bookmark;

/** List the items that pass the filters. An empty list gives way to the other one, unless `keepShelf` is set. */
function applyFilters(keepShelf = false) {
  const shelves = { paired: [], unpaired: [], ...Object.groupBy(filteredItems(), shelfOf) };
  const filled = [bookmark && shelfOf(bookmark), "paired", "unpaired"].find((shelf) => shelves[shelf]?.length);
  if (!keepShelf && filled) filterFields.shelf.value = filled;
  list.items = shelves[filterFields.shelf.value];
  filterFields.bound.value = `≤ ${formatScore(filterFields.most.valueAsNumber)}`;
  for (const shelf in shelves) fill(`${shelf}-count`, formatCount(shelves[shelf].length));
  const total = ITEMS.filter((item) => shelfOf(item) === filterFields.shelf.value).length;
  fill("shown", bilingual(["shown", "件を表示", `${formatCount(list.items.length)} / ${formatCount(total)}`]));
  fill("purpose", bilingual(ORDERS[byId("order").value].purpose));
  const item = list.items.includes(bookmark) ? bookmark : list.items[0];
  display(item, item === list.current ? board.pair : undefined);
  if (keepShelf) bookmark = item ?? bookmark;
}

/** List the items in the order that has been chosen, and go to the first that is still to be decided. */
function changeOrder() {
  storage.remember(ORDER_KEY, byId("order").value);
  applyFilters();
  const first = list.items.find((item) => work.outcome(item).decision?.by !== "person") ?? list.items[0];
  if (first) show(first);
}

/** Show the page in Japanese alone ("ja"), or in English with the Japanese beside it ("en"). */
function setLanguage(language) {
  document.documentElement.lang = language;
  fill("language", language === "ja" ? "English" : "日本語");
  // Menus and placeholders hold only plain text, in which the style sheet cannot hide the English.
  const plain = ([english, japanese, lead]) => present([lead, language === "en" && english, japanese]).join(" ");
  for (const option of document.querySelectorAll("option")) option.text = plain(option.names);
  for (const group of document.querySelectorAll("optgroup")) group.label = plain(group.names);
  byId("annotator").placeholder = plain(["Your name", "名前"]);
  filterFields.text.placeholder = plain(["Search text or id", "本文・ID を検索"]);
}

/** Go to an item: to one of its pairs, or else to the one that stands. */
function show(item, pair) {
  storage.remember(POSITION_KEY, item.pairs[0].key);
  bookmark = item;
  display(item, pair);
}

/** Open an item without bookmarking it. */
function display(item, pair = item && work.outcome(item).pair) {
  list.current = item;
  byId("pair").hidden = !item;
  byId("nothing").hidden = Boolean(item);
  if (item && pair !== board.pair) {
    board.open(pair);
    closeNotice();
  }
  list.scrollToCurrent();
  render();
}

/** Show the open item afresh, after a change that may have given it another source. */
const redisplay = () => display(list.current);

function render() {
  renderProgress();
  if (HAS_DOUBTS) renderErrorsLeft();
  renderLoads();
  if (list.current) {
    renderPairBar(board.pair);
    renderPanels(board.pair);
    board.update();
  }
  list.render();
}

/** Show the counts. Targets that fell short count only once decided, since nobody has to go through them all. */
function renderProgress() {
  const statuses = ITEMS.map((item) => work.outcome(item).status);
  const due = statuses.filter((status) => status !== "short" && status !== "compared");
  const decided = due.filter((status) => !["open", "model", "disputed", "outdated"].includes(status)).length;
  const countOf = (wanted) => due.filter((status) => status === wanted).length;
  const [disputed, outdated, unsaved] = [countOf("disputed"), countOf("outdated"), work.unsavedCount()];
  Object.assign(byId("progress"), { max: due.length || 1, value: decided });
  fill("decided", bilingual(["decided", "判断済み", `${formatCount(decided)} / ${formatCount(due.length)}`]));
  fill("disputed", disputed > 0 && bilingual(["disputed", "件が対立", `▲ ${formatCount(disputed)}`]));
  fill("outdated", outdated > 0 && bilingual(["changed", "件が変更", `△ ${formatCount(outdated)}`]));
  fill("unsaved", unsaved > 0 && bilingual(["unsaved", "件が未保存", formatCount(unsaved)]));
  byId("storage-alarm").hidden = !storage.atRisk.size;
  noteUnsavedAtThisPath(unsaved);
}

/** List what has been loaded, each with a button that takes it off again. */
function renderLoads() {
  const rows = work.loads().map(([name, { title, log, lines }]) => {
    const count = formatCount(log.length + lines.length);
    const remove = () => {
      steps.take(name, NO_ENTRY);
      redisplay();
    };
    const label = element("span", {}, bilingual(["Loaded", "読み込み済み"]), `: ${title} (${count})`);
    const row = element("p", { className: "banner" }, label, button(["Take off", "外す"], remove));
    row.dataset.name = name;
    return row;
  });
  replaceIfChanged(byId("loads"), rows);
}

function renderPairBar(pair) {
  const [position, outcome, verdict] = [list.position(), work.outcome(pair.item), verdictOn(pair)];
  fill("position", `${position < 0 ? "–" : formatCount(position + 1)} / ${formatCount(list.items.length)}`);
  let status = verdict && "rejected";
  if (pair === outcome.pair || verdict === "disputed") status = outcome.status;
  const candidate = element("span", { className: "status" }, bilingual(["Another candidate", "別の候補"]));
  fill("status", status ? statusBadge(status) : candidate);
  const score = (name) => element("span", {}, bilingual(SCORES[name]), " ", element("b", {}, formatScore(pair[name])));
  fill("facts", Object.keys(SCORES).filter((name) => name in pair).map(score));
  let accept = status ? ["Accept", "承認"] : ["Use this source", "この記事にする"];
  if (status === "short") accept = ["Rescue", "ペアにする"];
  actionButton("accept").replaceChildren(...bilingual([...accept, "✓"]));
  actionButton("previous").disabled = position <= 0;
  actionButton("next").disabled = position === list.items.length - 1;
  actionButton("undo").disabled = !steps.past.length;
  actionButton("redo").disabled = !steps.future.length;
  actionButton("withdraw").disabled = !verdict && !outdatedOn(pair).length;
}
