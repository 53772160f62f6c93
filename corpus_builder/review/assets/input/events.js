// Keys, clicks and typing, to actions.

addEventListener("keydown", (event) => {
  if (event.key === undefined) return; // Autofill sends such events.
  const action = actionFor(event);
  const pressesButtonAgain = event.repeat && event.target.matches("button") && KEYS[keyOf(event)] === "choose";
  if (action || pressesButtonAgain) event.preventDefault();
  if (action && (!event.repeat || REPEATING.includes(action))) ACTIONS[action](event);
});

// A button acts once per press: the second half of a double click would fall on a pair not yet
// seen, and so would Space if the button kept the focus.
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest?.("button");
    if (!control || !event.detail) return;
    control.blur();
    if (event.detail > 1 && !["next", "previous", "undo"].includes(control.dataset.action)) event.stopPropagation();
  },
  true,
);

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
    if (tool) ACTIONS[tool]();
    else choose(sentence, shiftKey);
  };
  column.onmousemove = column.onmouseleave = ({ target }) => {
    if (sameSentence(board.pointed, sentenceAt(target))) return;
    board.pointed = sentenceAt(target);
    board.highlight();
  };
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

// A menu keeps the keys while it has the focus, so after a choice by mouse it gives the focus up.
for (const menu of filterForm.querySelectorAll("select")) {
  menu.onpointerdown = () => void (menu.onchange = () => menu.blur());
  menu.onkeydown = () => void (menu.onchange = null);
}

byId("annotator").oninput = ({ target }) => storage.remember("annotator", target.value);

byId("file").onchange = async ({ target }) => {
  await loadFiles([...target.files]);
  target.value = "";
  display(list.current);
};
