// Work that this browser holds for other pages: this one before a rerun, or before it was moved.

const RELEASED_PREFIX = `${STORAGE_ROOT}1:`;

/** An entry of 0.1.0, which had one per pair under the pair's key. It is read and left in place. */
function releasedDecisions(pageKey, key, { links, inserted, verdict, time, saved, inFile }) {
  const arrived = PAIR_BY_KEY.get(key).item.earlier.filter((decision) => decision.pair === key);
  // A download may have been refused, so `saved` is believed only if a decision has arrived.
  if ((saved && arrived.length) || !(verdict || (inFile && arrived.length))) return [];
  const said = { rejected: { verdict: "reject" }, null: { verdict: "withdraw" } }[verdict] ?? { verdict: "accept", links, inserted };
  const replaces = arrived.filter(({ at }) => inFile && !at).map(({ id }) => id);
  const id = `${pageKey.slice(0, 4)}${key.slice(0, 8)}${time.toString(16)}`;
  return [{ pair: key, ...said, id, by: "person", annotator: null, at: isoTime(time), started_from: "unknown", replaces }];
}

/** A decision from another page, on this page's pair. A rerun may have changed where sentences end. */
function onThisPage(decision) {
  const pair = pairOf(decision) ?? (decision.sentences && findPair(decision.pairId, decision.sentences));
  if (!pair) return [];
  return { ...decision, pair: pair.key, ...(decision.sentences && labellingOf(pair, decision, decision.sentences)) };
}

const otherPagesEntries = () => storage.list("localStorage").filter(({ prefix }) => prefix !== STORAGE_PREFIX);

/** Other pages' decisions on our pairs that have not reached this one, whether saved or not. */
function strandedDecisions() {
  const found = otherPagesEntries().flatMap(({ prefix, name }) => {
    const entry = storage.read(name, prefix);
    const read = () =>
      prefix.startsWith(RELEASED_PREFIX)
        ? releasedDecisions(prefix.slice(RELEASED_PREFIX.length), name, entry)
        : entry.log.flatMap(onThisPage);
    return attempt(read) ?? [];
  });
  return standingAmong(found.filter(isDecision)).filter((decision) => !logs.knows(decision));
}

/** Earlier rounds fill the storage. What this page got from the annotation files can go. */
storage.makeRoom = () => {
  const inFiles = new Set(ITEMS.flatMap(({ earlier }) => earlier).flatMap(({ id, replaces }) => [id, ...replaces]));
  for (const { prefix, name } of otherPagesEntries()) {
    if (storage.read(name, prefix)?.log?.every(({ id }) => inFiles.has(id))) localStorage.removeItem(prefix + name);
  }
};

function offerStrandedWork(onChange) {
  const stranded = strandedDecisions();
  if (!stranded.length) return;
  const count = formatCount(stranded.length);
  const names = [...new Set(stranded.map(({ annotator }) => annotator).filter(Boolean))].join(", ");
  notify(
    [
      `Another review page in this browser has decisions that this one lacks: ${count}${names && `, by ${names}`}.`,
      `別のページに、このページにない判断が ${count} 件あります。`,
    ],
    [["Take them over", "引き継ぐ"], () => (logs.adopt(strandedDecisions(), false), onChange())],
    "recovery",
  );
}

// Firefox gives each path its own storage, but all local files the same cookies. So a cookie can
// tell a page that has been moved where its unsaved work is. Other browsers keep no such cookies.
const PLACE_COOKIE = `review-${PAGE.key}-`;

function noteUnsavedHere(count) {
  if (location.protocol !== "file:") return;
  const [name, year] = [PLACE_COOKIE + encodeURIComponent(location.pathname), 365 * 24 * 3600];
  attempt(() => (document.cookie = `${name}=${count}; path=/; max-age=${count && year}; samesite=strict`));
}

function pointToUnsavedElsewhere() {
  for (const cookie of attempt(() => document.cookie.split("; ")) ?? []) {
    if (!cookie.startsWith(PLACE_COOKIE)) continue;
    const [path, count] = cookie.slice(PLACE_COOKIE.length).split("=").map(decodeURIComponent);
    if (path === location.pathname) continue;
    notify(
      [
        `This browser keeps ${count} unsaved for this page at ${decodeURIComponent(path)}. Put a copy there, open it and save.`,
        `元の場所に未保存の判断が ${count} 件あります。ページをその場所に戻して開き、保存してください。`,
      ],
      undefined,
      "recovery",
    );
  }
}
