// Events, and the start.

addEventListener("keydown", (event) => {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat || Object.values(MOVES).includes(action)) ACTIONS[action](event);
});

for (const control of document.querySelectorAll("[data-action]")) {
  control.onclick = ACTIONS[control.dataset.action];
}

byId("rows").onclick = ({ target }) => show(PAIR_BY_KEY.get(target.closest(".row")?.dataset.key) ?? list.current);
byId("list").onscroll = () => list.render();

byId("wires").onclick = ({ target }) => {
  const link = target.closest(".wire")?.dataset.link;
  if (link) editOpenPair(withLinkToggled, link.split(",").map(Number));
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
    if (target.closest("button") && board.selected?.side !== "source") ACTIONS.insert();
    else choose(sentence, shiftKey);
  };
  column.onmousemove = column.onmouseleave = ({ target }) => {
    if (sameSentence(board.pointed, sentenceAt(target))) return;
    board.pointed = sentenceAt(target);
    board.highlight();
  };
}
new ResizeObserver(() => (list.render(), board.highlight())).observe(byId("board"));

filterForm.oninput = () => applyFilters();
filterForm.onreset = () => void setTimeout(applyFilters);
filterForm.onsubmit = (event) => event.preventDefault();

// A menu keeps the keys while it has the focus, so after a choice by mouse it gives the focus up.
for (const menu of filterForm.querySelectorAll("select")) {
  menu.onpointerdown = () => void (menu.onchange = () => menu.blur());
  menu.onkeydown = () => void (menu.onchange = null);
}

byId("file").onchange = async ({ target }) => {
  const [file] = target.files;
  if (file) loadFile(file.name, await file.text(), render);
  target.value = "";
};

let renderTimer;
storage.watch((key) => {
  if (!PAIR_BY_KEY.has(key)) return;
  decisions.refresh(key);
  clearTimeout(renderTimer); // A file loaded in the other tab arrives as thousands of events.
  renderTimer = setTimeout(render, 20);
});

// A tab that the browser had put to sleep may have missed those events.
document.onvisibilitychange = () => {
  if (document.hidden) return;
  decisions.restore();
  render();
};

addEventListener("beforeunload", (event) => {
  if ([...storage.atRisk].some((key) => decisions.isUnsaved(PAIR_BY_KEY.get(key)))) event.preventDefault();
});

function offerStrandedWork() {
  const { length } = decisions.stranded();
  if (!length) return;
  notify(
    [
      `Another review page in this browser has unsaved decisions on ${formatCount(length)} of these pairs.`,
      `別のページに未保存の判断が ${formatCount(length)} 件あります。`,
    ],
    [["Take them over", "引き継ぐ"], () => (decisions.change(decisions.stranded()), render())],
  );
}

document.title = `Review: ${PAGE.name}`;
byId("name").textContent = PAGE.name;
setUpFilters();
decisions.restore();
offerStrandedWork();
applyFilters(PAIR_BY_KEY.get(storage.read("position")));
setTimeout(prepareSearch, 200);
