// Everything that a click or a key can do.

const GUIDE_KEY = `guide-closed:${PATH_HASH}`;

/** Return a question as [message, the button that says yes] if correcting this pair would overturn a verdict. */
function questionBeforeCorrecting(pair) {
  const verdict = verdictOn(pair);
  if (verdict === "reject") {
    return [
      ["This pair is rejected, so it was not changed.", "却下したペアは変更できません。"],
      ["Accept it with this change", "変更して承認"],
    ];
  }
  if (!verdict && work.outcome(pair.item).opinions.some(accepts)) {
    return [
      ["Another source is accepted for this target, so nothing was changed.", "別の記事が承認されているため、変更していません。"],
      ["Use this source with this change", "変更してこの記事にする"],
    ];
  }
  return undefined;
}

/** Replace the labelling on the board by `change` of it. */
function editBoard(change) {
  if (!list.current) return;
  const { pair, shown } = board;
  const changed = { ...shown, ...change(shown) };
  const commit = () => {
    steps.decide(pair, logAfterCorrection(pair, changed));
    show(pair.item, pair);
  };
  const question = questionBeforeCorrecting(pair);
  if (sameLabelling(changed, shown)) {
    render();
  } else if (question) {
    notify(question[0], { names: question[1], act: commit });
    render();
  } else {
    commit();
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

/** Return the sentence that the keyboard is on. */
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
  if (!list.current || from?.side === side) return;
  const partner = from && board.partnerElements(from)[0];
  moveCursor(side, partner?.value ?? from?.number ?? 1);
}

/** Go `count` items on in the list. */
function turn(count) {
  const item = list.items[list.position() + count];
  if (item) show(item);
  else render();
}

/** Go to the next marked doubt (1) or the one before (-1), in whichever pair of the list. This decides nothing. */
function goToDoubt(direction) {
  const found = list.current && doubtBeyond(direction);
  if (!found) {
    notify(["No doubt is left in this list.", "この一覧に「要確認」は残っていません。"]);
    return;
  }
  const { pair, number, wraps } = found;
  board.selected = undefined;
  show(pair.item, pair);
  board.visited = number;
  if (number === WHOLE_PAIR) {
    board.pointed = undefined;
    byId("pair-doubt").focus();
    board.highlight();
  } else {
    const reveal = (sentence) => sentenceElement(sentence).scrollIntoView({ block: "nearest" });
    for (const source of board.doubtAt({ side: "target", number }).alternative ?? []) reveal({ side: "source", number: source });
    reveal({ side: "target", number });
    moveCursor("target", number);
  }
  if (wraps) {
    const english = "You have gone round the list. A pair keeps its marks until it is accepted.";
    notify([english, "一覧を一周しました。「要確認」の印は、承認すると消えます。"]);
  }
}

/** Take the alternative of the doubt that is pointed at, or else of the one that was last gone to. */
function takeAlternative() {
  const doubt = board.doubtAt(board.pointed ?? cursor()) ?? board.doubtAt({ side: "target", number: board.visited });
  if (!list.current || !doubt?.alternative) return;
  editBoard((shown) => withSources(shown, doubt.number, doubt.alternative));
  moveCursor("target", doubt.number);
}

/** Give a verdict and go on. Rejecting another candidate says nothing about the item's own pair, so that comes next. */
function judge(verdict) {
  if (!list.current) return;
  const { pair, shown } = board;
  steps.decide(pair, logAfterVerdict(pair, { ...shown, verdict, implied: false }));
  const { decision, pair: standing } = work.outcome(pair.item);
  if (decision && (standing === pair || verdict === "accept")) turn(1);
  else show(pair.item);
}

/** Undo or redo a step, and show what it changed. */
function reverseStep(from, to) {
  const step = steps.reverse(from, to);
  if (step?.pair) show(step.pair.item, step.pair);
  else if (step) redisplay();
}

function listStatus(status) {
  filterFields.status.value = status;
  applyFilters();
}

const takeTypedName = () => changeName(byId("annotator").value.trim(), redisplay);

/** Return an action on the sentence that the pointer or the keyboard last came to. The keyboard then stays there. */
const onSentence = (act) => () => {
  const sentence = board.pointed ?? cursor() ?? sentenceAt(document.querySelector(".sentence:hover"));
  if (!list.current || !sentence) return;
  sentenceElement(sentence).focus({ preventScroll: true });
  act(sentence, board.pair);
};

const ACTIONS = {
  up: () => moveDown(-1),
  down: () => moveDown(1),
  left: () => moveAcross("source"),
  right: () => moveAcross("target"),
  next: () => turn(1),
  previous: () => turn(-1),
  doubt: (event) => goToDoubt(event.shiftKey ? -1 : 1),
  alternative: takeAlternative,
  choose: (event) => cursor() && choose(cursor(), event.shiftKey),
  unlink: onSentence((sentence) => editBoard((shown) => withoutLinksOf(shown, sentence))),
  insert: onSentence(({ side, number }) => {
    if (side === "target") editBoard((shown) => withInsertionToggled(shown, number));
  }),
  read: onSentence((sentence, pair) => {
    const text = board.textOf(sentence);
    if (sentenceElement(sentence).querySelector("[data-tool=read]")) showSecondSource(secondSourceOf(pair, text), text);
  }),
  join: onSentence((sentence, pair) => {
    if (sentenceElement(sentence).nextSibling) editBoard((shown) => withJoined(pair, shown, sentence));
  }),
  cut: onSentence((sentence, pair) => {
    if (byId(sentence.side).children.length >= PAGE.max_sentences) return;
    cutter.open(board.textOf(sentence), (offset) => editBoard((shown) => withCut(pair, shown, sentence, offset)));
  }),
  cutEarlier: () => cutter.move(-1),
  cutLater: () => cutter.move(1),
  cutHere: () => cutter.cut(),
  accept: () => judge("accept"),
  reject: () => judge("reject"),
  undo: () => reverseStep(steps.past, steps.future),
  redo: () => reverseStep(steps.future, steps.past),
  search: () => filterFields.text.select(),
  leave: () => document.activeElement.blur(),
  listDisputed: () => listStatus("disputed"),
  listOutdated: () => listStatus("outdated"),
  load: () => byId("file").click(),
  help: () => byId("help").showModal(),
  language() {
    setLanguage(document.documentElement.lang === "ja" ? "en" : "ja");
    storage.remember("language", document.documentElement.lang);
  },
  closeGuide() {
    byId("guide").hidden = true;
    storage.remember(GUIDE_KEY, true);
  },
  candidate(event) {
    const pair = list.current?.pairs[keyOf(event) - 1];
    if (pair) show(pair.item, pair);
  },
  toSentences() {
    document.activeElement.blur();
    const { side = "source", number = 1 } = board.pointed ?? {};
    moveCursor(side, number);
  },
  deselect() {
    board.selected = undefined;
    render();
  },
  withdraw() {
    if (!list.current || actionButton("withdraw").disabled) return;
    steps.decide(board.pair, logAfterWithdrawal(board.pair));
    render();
  },
  save() {
    takeTypedName();
    steps.takeInOtherTabs();
    saveFile();
    render();
  },
};
