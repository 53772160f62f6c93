// Keeps the top bar, the list and the open pair in step with the decisions.

const VERDICTS = {
  same: ["the same links.", "対応は一致しています。"],
  links: ["other links; theirs are dashed.", "対応が異なります（点線は相手側のみ）。"],
  rejected: ["this pair is rejected.", "このペアは却下されています。"],
  "other source": ["this target has another source.", "別の記事と対応付けられています。"],
  "other sentences": ["this pair has other sentences, so its links cannot be compared.", "文が異なるため比較できません。"],
  absent: ["this pair is not there.", "このペアはありません。"],
};
const actionButton = (name) => document.querySelector(`[data-action="${name}"]`);

function applyFilters(preferred = list.current) {
  list.pairs = filteredPairs();
  filterFields.bound.value = `≤ ${formatScore(filterFields.most.valueAsNumber)}`;
  byId("shown").replaceChildren(...bilingual([`${formatCount(list.pairs.length)} of ${formatCount(PAIRS.length)} pairs`, "件"]));
  show(list.pairs.includes(preferred) ? preferred : list.pairs[0]);
}

function show(pair) {
  list.current = pair;
  byId("pair").hidden = !pair;
  byId("nothing").hidden = Boolean(pair);
  if (pair && pair !== board.pair) {
    board.open(pair);
    attempt(() => localStorage.setItem(`${STORAGE_PREFIX}position`, JSON.stringify(pair.key)));
  }
  list.scrollToCurrent();
  render();
}

function render() {
  renderProgress();
  if (list.current) {
    renderPairBar(list.current);
    byId("opinions").replaceChildren(...list.current.opinions.map((it) => opinionBanner(list.current, it)));
    board.update();
  }
  list.render();
}

function renderProgress() {
  const [decided, unsaved] = [decisions.count(decisions.isDecided), decisions.count(decisions.isUnsaved)];
  Object.assign(byId("progress"), { max: PAIRS.length, value: decided });
  byId("decided").replaceChildren(...bilingual([`${formatCount(decided)} / ${formatCount(PAIRS.length)} decided`, "判断済み"]));
  byId("unsaved").replaceChildren(...(unsaved ? bilingual([`${formatCount(unsaved)} unsaved`, "未保存"]) : []));
  byId("storage-alarm").hidden = !storage.atRisk.size;
}

function renderPairBar(pair) {
  const [position, { verdict }] = [list.position(), decisions.of(pair)];
  byId("position").textContent = `${position < 0 ? "–" : formatCount(position + 1)} / ${formatCount(list.pairs.length)}`;
  byId("status").replaceChildren(statusBadge(decisions.status(pair)));
  const scores = Object.keys(SCORES).filter((name) => name in pair);
  byId("facts").replaceChildren(
    ...scores.map((name) => element("span", {}, bilingual(SCORES[name]), " ", element("b", {}, formatScore(pair[name])))),
  );
  actionButton("previous").disabled = position <= 0;
  actionButton("next").disabled = position === list.pairs.length - 1;
  actionButton("undo").disabled = !decisions.past.length;
  actionButton("accept").ariaPressed = String(verdict === "accepted");
  actionButton("reject").ariaPressed = String(verdict === "rejected");
}

function opinionBanner(pair, opinion) {
  const agrees = opinion.verdict === "links" && sameAlignment(opinion, decisions.of(pair));
  const verdict = agrees ? "same" : opinion.verdict;
  const message = REFERENCES[opinion.kind].map((name, language) => `${name}: ${VERDICTS[verdict][language]}`);
  const adopt = () => (decisions.edit(pair, opinion), render());
  return element(
    "p",
    { className: "banner" },
    element("span", {}, agrees ? "= " : element("span", { className: "differs" }, "≠ "), bilingual(message)),
    verdict === "links" && button(["Use these", "採用"], adopt),
  );
}
