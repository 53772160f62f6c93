// The rules for making decisions. The `logAfter…` functions return an item's next log, and `steps` applies it.

const isoTime = (time) => new Date(time).toISOString().replace(/\.\d+/, "");
const hexOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const randomId = () => hexOf(crypto.getRandomValues(new Uint8Array(8)));

/** Return a new decision of {verdict, …labelling} on a pair, made on top of the `replaced` ones. */
function newDecision(pair, content, replaced) {
  const made = { id: randomId(), by: "person", at: isoTime(Date.now()), replaces: lineageOf(replaced) };
  const { started_from = pair.started_from } = content;
  return { ...plainDecision(pair, { ...content, ...made, started_from }), own: true, implied: content.implied };
}

const withoutDraftsOn = (pair) => work.logOf(pair.item).filter((other) => !(isDraft(other) && isOn(pair)(other)));

/**
 * Return the log after a verdict of {verdict, …labelling} on a pair.
 *
 * The verdict replaces all that stand on the pair, and an acceptance also replaces acceptances of other sources.
 */
function logAfterVerdict(pair, content) {
  const log = withoutDraftsOn(pair);
  const yields = (other) => isOn(pair)(other) || (accepts(content) && accepts(other));
  const replaced = standingAmong(work.decisionsOn(pair.item, log)).filter(yields);
  const decision = newDecision(pair, content, replaced);
  const alreadySaved = replaced.length && replaced.every((other) => other.own && sameDecision(other, decision));
  return alreadySaved ? log : [...log, decision];
}

/** Return the log after a correction, which accepts the pair unless it only brings back what was there. */
function logAfterCorrection(pair, labelling) {
  const mine = work.outcome(pair.item).standing.find((other) => other.own && isOn(pair)(other) && accepts(other));
  const implied = !mine || mine.implied;
  if (mine?.implied && isDraft(mine)) {
    const log = withoutDraftsOn(pair);
    const decisions = work.decisionsOn(pair.item, log);
    const { sides, opinions } = outcomeOf(pair.item, decisions);
    const wasSettled = !sides.length && opinions.every((other) => accepts(other) === isOn(pair)(other));
    if (wasSettled && sameLabelling(labellingFor(pair, decisions), labelling)) return log;
  }
  return logAfterVerdict(pair, { ...labelling, verdict: "accept", implied });
}

/** Return the log without the newest layer on a pair: the unsaved change, or else one's own decision, or else all. */
function logAfterWithdrawal(pair) {
  const standing = work.outcome(pair.item).standing.filter(isOn(pair));
  const given = standing.filter(({ verdict }) => verdict !== "withdraw");
  if (!given.length) return work.logOf(pair.item);
  if (given.some(isDraft)) return withoutDraftsOn(pair);
  const mine = given.filter(({ own }) => own);
  return [...work.logOf(pair.item), newDecision(pair, { verdict: "withdraw" }, mine.length ? mine : standing)];
}

/**
 * Return the decisions that the page must keep out of sight, so that the saved files amount to what `log` shows.
 *
 * There are none unless a saved decision has been undone. That one is in a file for good, and so is its `replaces`.
 * The next file therefore replaces it in turn: by copies of what it had replaced, which keep their author and time,
 * or else by a withdrawal. `saved` has all that the item's entry holds and a file has too.
 */
function unseenBehind(item, log, saved) {
  const among = (decisions, { id }) => decisions.some((other) => other.id === id);
  const undone = saved.filter((decision) => !among(log, decision));
  if (!undone.length) return [];

  // What an undone decision replaced must come back even if its file is taken off the page later.
  const replaced = lineageOf(undone);
  const loaded = work.loadedOn(item).filter((decision) => replaced.includes(decision.id) && !among(undone, decision));
  const kept = [...undone, ...loaded.map((decision) => ({ ...decision, saved: true, overruled: true }))];

  const shown = work.decisionsOn(item, log);
  const intended = standingAmong([...shown, ...kept.filter(({ overruled }) => overruled)]);
  const actual = standingAmong([...shown, ...kept]);
  const standsFor = (decision, original) => [decision.id, decision.restates].includes(original.id);
  const surplus = actual.filter((decision) => !intended.some((original) => standsFor(decision, original)));
  const isMissing = (original) => !actual.some((decision) => standsFor(decision, original));
  const toCopy = intended.filter((original) => isMissing(original) || (surplus.length && isDraft(original)));
  const copies = toCopy.filter(canBeSaved).map((original) => ({
    ...plainDecision(pairOf(original), { ...original, id: randomId(), replaces: lineageOf([original, ...surplus]) }),
    restates: original.id,
  }));
  if (copies.length) return [...kept, ...copies];
  const toWithdraw = surplus.filter(({ verdict }) => verdict !== "withdraw");
  return [...kept, ...toWithdraw.map((decision) => newDecision(pairOf(decision), { verdict: "withdraw" }, [decision]))];
}

/** Give an item a log, and sign its drafts. The log may be from before a Save, which stays in force. */
function setLog(item, log) {
  const saved = work.madeOn(item).filter((decision) => decision.saved);
  const signed = (decision) => (isDraft(decision) ? { ...decision, annotator: work.annotator || null } : decision);
  const current = log.map((decision) => saved.find(({ id }) => id === decision.id) ?? signed(decision));
  const unseen = unseenBehind(item, current, saved).map(signed);
  work.write(String(item.index), unseen.length ? { log: current, unseen } : { log: current });
}
