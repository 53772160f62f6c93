// The action that each key stands for, also while a Japanese input method is on.

/** The moves. Only these repeat while held, so that a resting finger cannot decide on pairs unseen. */
const MOVES = {
  arrowup: "up", arrowdown: "down", arrowleft: "left", arrowright: "right",
  k: "up", j: "down", h: "left", l: "right", n: "next", p: "previous", d: "doubt",
};
const CUTTER_MOVES = { arrowleft: "cutEarlier", arrowright: "cutLater", h: "cutEarlier", l: "cutLater" };
const REPEATING = Object.values(MOVES).concat(Object.values(CUTTER_MOVES));
const KEYS = {
  ...MOVES,
  ...Object.fromEntries([..."123456789"].map((digit) => [digit, "candidate"])),
  " ": "choose", enter: "choose", escape: "deselect", x: "unlink", delete: "unlink", backspace: "unlink",
  t: "alternative", i: "insert", c: "cut", m: "join", o: "read", a: "accept", r: "reject", 0: "withdraw",
  u: "undo", y: "redo", s: "save", "/": "search", "?": "help",
};

/** Return a key's name. An input method gives a full-width character, a kana or nothing, so then go by its place. */
function keyOf({ key, code, shiftKey }) {
  const typed = key.normalize("NFKC");
  if (/^[ -~]+$/.test(typed) && !["Process", "Unidentified"].includes(typed)) return typed.toLowerCase();
  const named = { Space: " ", Slash: shiftKey ? "?" : "/" };
  return named[code] ?? code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase();
}

/** Tell whether a key is part of a composition. Safari ends that before its last key, which only has the code 229. */
const belongsToInputMethod = (event) => event.isComposing || event.keyCode === 229;

/** Return the name of the action for a key press, or undefined to leave the key to the browser. */
function actionFor(event) {
  const [key, { target }] = [keyOf(event), event];
  const typing = target.matches("input:is([type=search], [type=text])");
  if (event.altKey || (typing && belongsToInputMethod(event))) return undefined;
  if (byId("cutter").open) return CUTTER_MOVES[key];
  if (document.querySelector("dialog[open]")) return undefined;
  if (event.ctrlKey || event.metaKey) {
    const historyKeys = typing ? {} : { z: event.shiftKey ? "redo" : "undo", y: "redo" };
    return { s: "save", ...historyKeys }[key];
  }
  if (key === "escape" && target.matches("input, select")) return "toSentences";
  if (typing && key === "enter") return target === filterFields.text ? "toSentences" : "leave";
  if (typing) return undefined;
  // Controls keep the keys that work them.
  if (target.matches("button") && KEYS[key] === "choose") return undefined;
  if (target.matches("input") && (key.length > 1 || key === " ")) return undefined;
  if (target.matches("select")) return undefined;
  return KEYS[key];
}
