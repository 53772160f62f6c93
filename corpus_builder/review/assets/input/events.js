// The listeners that turn keys, clicks and typing into actions.

addEventListener("keydown", (event) => {
  if (event.key === undefined) return; // Autofill sends such events.
  const action = actionFor(event);
  const pressesButtonAgain = event.repeat && event.target.matches("button") && KEYS[keyOf(event)] === "choose";
  if (action || pressesButtonAgain) event.preventDefault();
  if (action && (!event.repeat || REPEATING.includes(action))) ACTIONS[action](event);
});

// A double click on a button or in a dialog acts once. Its second half would fall on whatever the first has put
// under the pointer, such as the next pair or the text to cut. A button gives up the focus, or Space would press it.
const REPEATING_BUTTONS = ["next", "previous", "doubt", "undo", "redo"];
let ignoreSecondClick = false;

function filterDoubleClick(event) {
  if (!event.detail) return; // A key or a script has pressed the button.
  const control = event.target.closest?.("button");
  const repeats = REPEATING_BUTTONS.includes(control?.dataset.action);
  control?.blur();
  if (event.detail === 1) {
    ignoreSecondClick = Boolean(event.target.closest?.("button, dialog"));
  } else if (!repeats && (ignoreSecondClick || control)) {
    event.stopPropagation();
    event.preventDefault();
  }
}
addEventListener("click", filterDoubleClick, true);

for (const control of document.querySelectorAll("[data-action]")) {
  control.onclick = ACTIONS[control.dataset.action];
}

byId("rows").onclick = ({ target }) => target.closest(".row") && show(ITEMS[target.closest(".row").dataset.index]);
byId("list").onscroll = () => list.render();

byId("gutter").onclick = ({ target, detail }) => {
  const link = detail < 2 && target.closest(".wire")?.dataset.link;
  if (link) editBoard((shown) => withLinkToggled(shown, link.split(",").map(Number)));
};

for (const side of SIDES) {
  const column = byId(side);
  column.onscroll = () => board.highlight();
  column.onmousedown = (event) => {
    if (event.shiftKey) event.preventDefault(); // It would select text.
  };
  column.onclick = ({ target, shiftKey }) => {
    const sentence = sentenceAt(target);
    const copying = !getSelection().isCollapsed && target.contains(getSelection().focusNode);
    if (!sentence || copying) return;
    sentenceElement(sentence).focus({ preventScroll: true });
    const tool = board.selected?.side !== otherSide(side) && target.closest("button")?.dataset.tool;
    board.pointed = sentence;
    if (tool) ACTIONS[tool]();
    else choose(sentence, shiftKey);
  };
  const point = ({ target }) => {
    if (sameSentence(board.pointed, sentenceAt(target))) return;
    board.pointed = sentenceAt(target);
    board.highlight();
  };
  for (const type of ["mousemove", "mouseleave", "focusin"]) column.addEventListener(type, point);
}
new ResizeObserver(() => (list.render(), board.highlight())).observe(byId("board"));

byId("cutter-text").onmousemove = (event) => void cutter.point(event);
byId("cutter-text").onclick = (event) => void (cutter.point(event) && cutter.cut());

// What an input method has not confirmed yet is not searched for.
filterForm.oninput = ({ target, isComposing }) => void (isComposing || applyFilters(target.name === "shelf"));
filterForm.addEventListener("compositionend", () => applyFilters());
filterForm.onreset = () => void setTimeout(applyFilters);
filterForm.onsubmit = (event) => event.preventDefault();
byId("shelves").onclick = ({ detail }) => void (detail && setTimeout(ACTIONS.leave));

byId("order").oninput = changeOrder;

// A menu keeps the keys while it has the focus, so after a choice by mouse it gives the focus up.
for (const menu of document.querySelectorAll("select")) {
  menu.onpointerdown = () => void (menu.onchange = () => menu.blur());
  menu.onkeydown = () => void (menu.onchange = null);
}

byId("annotator").onchange = takeTypedName;

byId("file").onchange = async ({ target }) => {
  const message = await loadFiles([...target.files]);
  target.value = "";
  redisplay();
  notify(message);
};
