// Everything that a click or a key can do.

/** Replace the labelling on the board by `change` of it. */
function editBoard(change) {
  if (!list.current) return;
  const { pair, shown } = board;
  const changed = { ...shown, ...change(shown) };
  const commit = () => (steps.take(pair, () => correct(pair, changed)), show(pair.item, pair));
  if (sameLabelling(changed, shown)) {
    render();
  } else if (verdictOn(pair) !== "reject") {
    commit();
  } else {
    const offer = [["Accept it with this change", "変更して承認"], commit];
    notify(["This pair is rejected, so it was not changed.", "却下したペアは変更できません。"], offer);
    render();
  }
}

/** Select a sentence, or link or unlink it and the selected one on the other side. */
function choose(sentence, keepSelection) {
  const { selected } = board;
  if (selected && selected.side !== sentence.side) {
    const ends = { [selected.side]: selected.number, [sentence.side]: sentence.number };
    board.selected = keepSelection ? selected : undefined;
    editBoard((shown) => withLinkToggled(shown, [ends.source, ends.target]));
  } else {
    board.selected = sameSentence(selected, sentence) ? undefined : sentence;
    if (board.selected) board.revealPartners(sentence);
    render();
  }
}

const cursor = () => sentenceAt(document.activeElement);

/** Put the keyboard on the sentence nearest to this one. */
function moveCursor(side, number) {
  const sentence = { side, number: Math.max(1, Math.min(number, byId(side).children.length)) };
  sentenceElement(sentence)?.focus();
  board.pointed = cursor();
  if (board.pointed && !board.selected) board.revealPartners(board.pointed);
  board.highlight();
}

function moveDown(count) {
  const { side = "source", number = -1 } = cursor() ?? {};
  moveCursor(side, number + count);
}

/** Cross to the sentence's first partner, or else to the same number. */
function moveAcross(side) {
  const from = cursor();
  if (list.current && from?.side !== side) moveCursor(side, (from && board.partnerElements(from)[0]?.value) ?? from?.number ?? 1);
}

function turn(count) {
  const item = list.items[list.position() + count];
  if (item) show(item);
  else render();
}

/** Rejecting another candidate says nothing about the item's own pair, so that one comes next. */
function judge(verdict) {
  if (!list.current) return;
  const { pair, shown } = board;
  const content = verdict === "accept" ? { ...shown, implied: false } : { started_from: shown.started_from };
  steps.take(pair, () => decide(pair, { ...content, verdict }));
  const { decision, pair: standing } = logs.outcome(pair.item);
  if (decision && (standing === pair || verdict === "accept")) turn(1);
  else show(pair.item);
}

function travel(from, to) {
  const pair = steps.travel(from, to);
  if (pair) show(pair.item, pair);
}

/** An action on the sentence that the keyboard is on. */
const atCursor = (act) => (event) => cursor() && act(cursor(), event);

const ACTIONS = {
  up: () => moveDown(-1),
  down: () => moveDown(1),
  left: () => moveAcross("source"),
  right: () => moveAcross("target"),
  next: () => turn(1),
  previous: () => turn(-1),
  choose: atCursor((sentence, event) => choose(sentence, event.shiftKey)),
  unlink: atCursor((sentence) => editBoard((shown) => withoutLinksOf(shown, sentence))),
  insert: atCursor(({ side, number }) => side === "target" && editBoard((shown) => withInsertionToggled(shown, number))),
  lender: atCursor((sentence) => showLender(lenderOf(board.pair, board.textOf(sentence)), board.textOf(sentence))),
  join: atCursor((sentence) => {
    const { pair } = board;
    if (sentenceElement(sentence).nextSibling) editBoard((shown) => withJoined(pair, shown, sentence));
  }),
  cut: atCursor((sentence) => {
    const { pair } = board;
    if (byId(sentence.side).children.length >= PAGE.max_sentences) return;
    cutter.open(board.textOf(sentence), (offset) => editBoard((shown) => withCut(pair, shown, sentence, offset)));
  }),
  candidate(event) {
    const pair = list.current?.pairs[keyOf(event) - 1];
    if (pair) show(pair.item, pair);
  },
  accept: () => judge("accept"),
  reject: () => judge("reject"),
  undo: () => travel(steps.past, steps.future),
  redo: () => travel(steps.future, steps.past),
  search: () => filterFields.text.select(),
  leave: () => document.activeElement.blur(),
  load: () => byId("file").click(),
  help: () => byId("help").showModal(),
  cutEarlier: () => cutter.move(-1),
  cutLater: () => cutter.move(1),
  cutHere: () => cutter.cut(),
  deselect() {
    board.selected = undefined;
    render();
  },
  withdraw() {
    if (list.current) steps.take(board.pair, () => withdraw(board.pair));
    render();
  },
  disputes() {
    filterFields.status.value = "disputed";
    applyFilters();
  },
  save() {
    takeInOtherTabs();
    saveFile();
    render();
  },
};

/** Steps on an item that was changed elsewhere cannot be undone. */
function takeInOtherTabs(names = storage.names()) {
  const changed = new Set(names.map((name) => logs.refresh(name)));
  steps.forget((item) => changed.has(item));
}
