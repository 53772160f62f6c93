// Work that this browser holds for other pages: this one before a rerun, or before it was moved.

const RELEASED_PREFIX = `${STORAGE_ROOT}1:`;

/** An entry of 0.1.0, which had one per pair under the pair's key. It is read and left in place. */
function releasedDecision(key, { links, inserted, verdict, time, saved }, pageKey) {
  const pair = PAIR_BY_KEY.get(key);
  // A download may have been refused, so `saved` is believed only if a decision has arrived.
  if (!verdict || (saved && pair.item.earlier.length)) return [];
  const said = verdict === "rejected" ? { verdict: "reject" } : { verdict: "accept", links, inserted };
  const [id, at] = [`${pageKey.slice(0, 4)}${key.slice(0, 8)}${time.toString(16)}`, isoTime(time)];
  return { pair: key, ...said, id, by: "person", annotator: null, at, started_from: "unknown", replaces: [] };
}

/** A decision from another page, on this page's pair. A rerun may have changed where sentences end. */
function onThisPage(decision) {
  const pair = pairOf(decision) ?? (decision.sentences && findPair(decision.pairId, decision.sentences));
  if (!pair) return [];
  return { ...decision, pair: pair.key, ...(decision.sentences && labellingOf(pair, decision, decision.sentences)) };
}

/** Other pages' decisions on our pairs that have not reached this one, whether saved or not. */
function strandedDecisions() {
  const found = storage.list("localStorage").flatMap(({ prefix, name }) => {
    if (prefix === STORAGE_PREFIX) return [];
    const read = () =>
      prefix.startsWith(RELEASED_PREFIX)
        ? releasedDecision(name, storage.read(name, prefix), prefix.slice(RELEASED_PREFIX.length))
        : storage.read(name, prefix).log.flatMap(onThisPage);
    return attempt(read) ?? [];
  });
  return standingAmong(found.filter(isDecision)).filter((decision) => !logs.knows(decision));
}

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
