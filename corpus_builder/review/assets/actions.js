// Everything that a click or a key can do.

function editOpenPair(change, ...details) {
  if (list.current) decisions.edit(list.current, change(decisions.of(list.current), ...details));
  render();
}

/** Select a sentence, or link or unlink it and the selected one on the other side. */
function choose(sentence, keepSelection) {
  const { selected } = board;
  if (selected && selected.side !== sentence.side) {
    const ends = { [selected.side]: selected.number, [sentence.side]: sentence.number };
    board.selected = keepSelection ? selected : undefined;
    editOpenPair(withLinkToggled, [ends.source, ends.target]);
  } else {
    board.selected = sameSentence(selected, sentence) ? undefined : sentence;
    render();
  }
}

const cursor = () => sentenceAt(document.activeElement);

/** Put the keyboard on the sentence nearest to this one. */
function moveCursor(side, number) {
  const sentence = { side, number: Math.max(1, Math.min(number, byId(side).children.length)) };
  sentenceElement(sentence)?.focus();
  board.pointed = cursor();
  board.highlight();
}

function moveDown(steps) {
  const { side = "source", number = -1 } = cursor() ?? {};
  moveCursor(side, number + steps);
}

/** Cross to the sentence's first partner, or else to the same number. */
function moveAcross(side) {
  const from = cursor();
  if (!list.current || from?.side === side) return;
  const link = from && decisions.of(list.current).links.find((link) => touches(link, from));
  moveCursor(side, link?.[SIDES.indexOf(side)] ?? from?.number ?? 1);
}

function turn(steps) {
  show(list.pairs[list.position() + steps] ?? list.current);
}

function decide(verdict) {
  if (!list.current) return;
  decisions.change([[list.current, { ...decisions.of(list.current), verdict }]]);
  turn(1);
}

const ACTIONS = {
  up: () => moveDown(-1),
  down: () => moveDown(1),
  left: () => moveAcross("source"),
  right: () => moveAcross("target"),
  next: () => turn(1),
  previous: () => turn(-1),
  choose: (event) => cursor() && choose(cursor(), event.shiftKey),
  unlink: () => cursor() && editOpenPair(withoutLinksOf, cursor()),
  insert: () => cursor()?.side === "target" && editOpenPair(withInsertionToggled, cursor().number),
  accept: () => decide("accepted"),
  reject: () => decide("rejected"),
  undo: () => show(decisions.travel(decisions.past, decisions.future) ?? list.current),
  redo: () => show(decisions.travel(decisions.future, decisions.past) ?? list.current),
  search: () => filterFields.text.select(),
  load: () => byId("file").click(),
  help: () => byId("help").showModal(),
  deselect() {
    board.selected = undefined;
    render();
  },
  withdraw() {
    if (list.current) decisions.change([[list.current, undecided(list.current)]]);
    render();
  },
  save() {
    decisions.restore();
    saveFile();
    render();
  },
};

/** Only these repeat while held, so that a resting finger cannot accept pairs unseen. */
const MOVES = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  k: "up", j: "down", h: "left", l: "right", n: "next", p: "previous",
};
const KEYS = {
  ...MOVES,
  " ": "choose", enter: "choose", escape: "deselect", x: "unlink", delete: "unlink", backspace: "unlink",
  i: "insert", a: "accept", r: "reject", 0: "withdraw", u: "undo", y: "redo",
  s: "save", "/": "search", "?": "help",
};

function actionFor(event) {
  // A Japanese input method hides the letter, but not the key's place.
  const key = (event.key === "Process" ? event.code.replace("Key", "") : event.key).toLowerCase();
  const typing = event.target === filterFields.text;
  if (event.altKey || event.isComposing || byId("help").open) return undefined;
  if (event.ctrlKey || event.metaKey) {
    const history = typing ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
    return { s: "save", ...history }[key];
  }
  if (typing) return key === "enter" ? "down" : undefined;
  // Controls keep the keys that work them.
  if (event.target.matches("button") && KEYS[key] === "choose") return undefined;
  if (event.target.matches("input") && (key.length > 1 || key === " ")) return undefined;
  if (event.target.matches("select")) return undefined;
  return KEYS[key];
}
