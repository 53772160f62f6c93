// Which action a key stands for.

/** Only these repeat while held, so that a resting finger cannot decide on pairs unseen. */
const MOVES = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  k: "up", j: "down", h: "left", l: "right", n: "next", p: "previous",
};
const CUTTER_MOVES = { arrowleft: "cutEarlier", arrowright: "cutLater", h: "cutEarlier", l: "cutLater" };
const REPEATING = Object.values(MOVES).concat(Object.values(CUTTER_MOVES));
const KEYS = {
  ...MOVES,
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, "candidate"])),
  " ": "choose", enter: "choose", escape: "deselect", x: "unlink", delete: "unlink", backspace: "unlink",
  i: "insert", c: "cut", m: "join", a: "accept", r: "reject", 0: "withdraw", u: "undo", y: "redo",
  s: "save", "/": "search", "?": "help",
};

/** A Japanese input method gives a full-width character, a kana or nothing, but also the key's place. */
function keyOf({ key, code, shiftKey }) {
  const typed = key.normalize("NFKC");
  if (/^[ -~]+$/.test(typed) && !["Process", "Unidentified"].includes(typed)) return typed.toLowerCase();
  const named = { Space: " ", Slash: shiftKey ? "?" : "/" };
  return named[code] ?? code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase();
}

/** Safari ends the composition before it reports the key that confirmed it, which only 229 gives away. */
const belongsToInputMethod = (event) => event.isComposing || event.keyCode === 229;

function actionFor(event) {
  const [key, { target }] = [keyOf(event), event];
  const typing = target.matches("input:is([type=search], [type=text])");
  if (event.altKey || (typing && belongsToInputMethod(event))) return undefined;
  if (byId("cutter").open) return CUTTER_MOVES[key];
  if (document.querySelector("dialog[open]")) return undefined;
  if (event.ctrlKey || event.metaKey) {
    const history = typing ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
    return { s: "save", ...history }[key];
  }
  if (typing) return key !== "enter" ? undefined : target === filterFields.text ? "down" : "leave";
  // Controls keep the keys that work them.
  if (target.matches("button") && KEYS[key] === "choose") return undefined;
  if (target.matches("input") && (key.length > 1 || key === " ")) return undefined;
  if (target.matches("select")) return undefined;
  return KEYS[key];
}
