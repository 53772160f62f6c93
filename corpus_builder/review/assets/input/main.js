// What happens when the page opens, when another tab changes the work, and when the page closes.

let renderTimer;
storage.watch((key) => {
  steps.takeInOtherTabs([key]);
  if (key === NAMES_KEY) followOtherTabsName(redisplay);
  clearTimeout(renderTimer); // A Save in the other tab may arrive as thousands of events.
  renderTimer = setTimeout(render, 20);
});

// A tab that the browser had put to sleep may have missed those events.
document.onvisibilitychange = () => {
  takeTypedName();
  if (document.hidden) return;
  steps.takeInOtherTabs();
  followOtherTabsName(redisplay);
  render();
};

// Storage is no safe place: it may be cleared, and in Firefox it stays behind when the page moves.
addEventListener("beforeunload", (event) => {
  takeTypedName();
  const unsavedAtRisk = [...storage.atRisk.values()].flatMap(unsavedIn).length;
  if (work.unsavedCount() || unsavedAtRisk) event.preventDefault();
});

fill("name", PAGE.name);
if (PAGE.left_out) {
  const count = formatCount(PAGE.left_out);
  const message = [
    `Decisions that are not shown, because their articles are not in the input: ${count}. They stay in their files.`,
    `入力にない記事についての判断 ${count} 件は表示しません。`,
  ];
  fill("left-out", banner(message));
}
setUpMenus();
setLanguage(storage.recall("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en"));
document.body.classList.toggle("without-doubts", !HAS_DOUBTS);
byId("guide").hidden = Boolean(storage.recall(GUIDE_KEY));
openFirstWork(redisplay);
bookmark = PAIR_BY_KEY.get(storage.recall(POSITION_KEY))?.item;
if (!bookmark && byId("order").value === "random") changeOrder(); // The next round goes on with the sample.
else applyFilters();
offerStrandedWork(redisplay);
setTimeout(prepareSearch, 200);
document.title = `Review: ${PAGE.name}`;
