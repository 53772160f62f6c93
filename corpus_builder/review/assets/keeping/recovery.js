// Work that the browser holds for other pages, such as this one before it was rebuilt or moved, or for other names.

const mayBeMine = ({ owner }) => !owner || !work.annotator || owner === work.annotator;

/** Return the standing decisions of all other stores, each with the name that it is stored under as `owner`. */
function decisionsStoredElsewhere() {
  const decisionsAt = (key) => {
    const entry = storage.read(key);
    if (!key.startsWith(`${STORAGE_FORMAT}:`)) return legacyDecisions(key, entry);
    return decisionsIn(entry).map((decision) => ({ ...decision, owner: annotatorOfKey(key) }));
  };
  const keys = storage.keys().filter((key) => !key.startsWith(prefixOf(work.annotator)));
  const decisions = keys.flatMap((key) => attempt(() => decisionsAt(key)) ?? []);
  const intact = decisions.filter((decision) => Array.isArray(decision?.replaces));
  return standingAmong([...intact.filter(mayBeMine), ...intact]);
}

/** Return another page's decision as one on this page, or undefined. A rerun may have changed where sentences end. */
function onThisPage(decision) {
  const pair = pairOf(decision);
  if (!decision.sentences) return pair && plainDecision(pair, decision);
  const found = findByText(pair ? [pair] : pairsWithId(decision.pairId), decision.sentences);
  return found && plainDecision(found.pair, { ...decision, ...labellingOf(found.pair, decision, found.sentences) });
}

/**
 * Sort the decisions that other stores have and this page lacks into three lists.
 *
 * The `offered` ones may be this annotator's. They include saved ones, since a download may have been refused.
 * The `foreign` ones are unsaved and under another name. The `unfit` ones are unsaved and about text that has changed.
 */
function strandedWork() {
  const stranded = { offered: [], foreign: [], unfit: [] };
  const known = new Set(lineageOf(ITEMS.flatMap((item) => work.decisionsOn(item, work.madeOn(item)))));
  for (const stored of decisionsStoredElsewhere().filter(({ id }) => !known.has(id))) {
    const decision = attempt(() => onThisPage(stored));
    if (!decision || !isDecision(decision)) {
      const toRedo = pairsWithId(stored.pairId).some(({ item }) => !work.outcome(item).decision);
      if (toRedo && !stored.saved) stranded.unfit.push(stored);
    } else if (mayBeMine(stored)) {
      stranded.offered.push(decision);
    } else if (!stored.saved) {
      stranded.foreign.push(stored);
    }
  }
  return stranded;
}

/** Say what the browser holds that this page lacks, and offer to take it over. Call `onChange` if that is done. */
function offerStrandedWork(onChange) {
  const { offered, foreign, unfit } = strandedWork();
  const listed = (decisions, field) => distinct(present(decisions.map((decision) => decision[field]))).join(", ");
  const [authors, owners, pairs] = [listed(offered, "annotator"), listed(foreign, "owner"), listed(unfit, "pairId")];
  const takeOver = () => {
    const log = strandedWork().offered;
    if (log.length) steps.load({ log, lines: [], title: "Another page 別のページ" });
    onChange();
  };
  const count = formatCount(offered.length);
  const offer = [
    `Another review page in this browser has decisions that this one lacks: ${count}${authors && `, by ${authors}`}.`,
    `別のページに、このページにない判断が ${count} 件あります${authors && `（${authors} さん）`}。`,
  ];
  const otherNames = [
    `This browser keeps unsaved decisions by ${owners}. Type that name to see and save them.`,
    `${owners} さんの未保存の判断があります。その名前を入力すると表示されます。`,
  ];
  const otherText = [
    `Another page has unsaved decisions on another text of ${pairs}. Decide again here, or save them from that page.`,
    `本文が異なるため引き継げない、未保存の判断があります（${pairs}）。ここで判断し直すか、元のページで保存してください。`,
  ];
  fill(
    "recovery",
    offered.length > 0 && banner(offer, { names: ["Take them over", "引き継ぐ"], act: takeOver }),
    foreign.length > 0 && banner(otherNames),
    unfit.length > 0 && banner(otherText),
    bannersForOtherPaths(),
  );
}

/** Remove other pages' entries that this page has from the annotation files, since earlier rounds fill the storage. */
storage.makeRoom = () => {
  const inFiles = new Set(lineageOf(ITEMS.flatMap(({ earlier }) => earlier)));
  for (const key of storage.keys().filter((stored) => !stored.startsWith(PAGE_PREFIX))) {
    if (attempt(() => decisionsIn(storage.read(key)).every(({ id }) => inFiles.has(id)))) storage.remove(key);
  }
};

// Firefox gives each path its own storage, but all local files the same cookies. So a cookie can
// tell a page that has been moved where its unsaved work is. Other browsers keep no such cookies.
const PATH_COOKIE = `review-${PAGE.key}-`;

function noteUnsavedAtThisPath(count) {
  if (location.protocol !== "file:") return;
  const [name, year] = [PATH_COOKIE + encodeURIComponent(location.pathname), 365 * 24 * 3600];
  attempt(() => (document.cookie = `${name}=${count}; path=/; max-age=${count && year}; samesite=strict`));
}

function bannersForOtherPaths() {
  const cookies = (attempt(() => document.cookie.split("; ")) ?? []).filter((cookie) => cookie.startsWith(PATH_COOKIE));
  return cookies.flatMap((cookie) => {
    const [path, count] = cookie.slice(PATH_COOKIE.length).split("=").map(decodeURIComponent);
    if (path === location.pathname) return [];
    const place = decodeURIComponent(path);
    return banner([
      `This browser keeps ${count} unsaved for this page at ${place}. Put a copy there, open it and save.`,
      `元の場所（${place}）に未保存の判断が ${count} 件あります。ページをその場所に戻して開き、保存してください。`,
    ]);
  });
}
