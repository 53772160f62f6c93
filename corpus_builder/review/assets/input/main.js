// The start, other tabs, and the end.

let renderTimer;
storage.watch((name) => {
  takeInOtherTabs([name]);
  clearTimeout(renderTimer); // A file loaded in the other tab arrives as thousands of events.
  renderTimer = setTimeout(render, 20);
});

// A tab that the browser had put to sleep may have missed those events.
document.onvisibilitychange = () => {
  if (document.hidden) return;
  takeInOtherTabs();
  render();
};

// Storage is no safe place: it may be cleared, and in Firefox it stays behind when the page moves.
addEventListener("beforeunload", (event) => {
  if (logs.unsavedCount()) event.preventDefault();
});

fill("name", PAGE.name);
byId("annotator").value = storage.read("annotator") ?? PAGE.annotator ?? "";
setUpFilters();
takeInOtherTabs();
bookmark = PAIR_BY_KEY.get(storage.read("position"))?.item;
applyFilters();
offerStrandedWork(() => display(list.current));
pointToUnsavedElsewhere();
setTimeout(prepareSearch, 200);
document.title = `Review: ${PAGE.name}`;
