// Making decisions. One that may be in a file is never changed: a new one replaces it.

const annotatorName = () => byId("annotator").value.trim() || null;
const isDraft = ({ saved, adopted }) => !saved && !adopted;
const isoTime = (time) => new Date(time).toISOString().replace(/\.\d+/, "");
const hexOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const newDecisionId = () => hexOf(crypto.getRandomValues(new Uint8Array(8)));

/** The standing decisions that were made on this page. */
const madeHere = (item) => logs.toSave(item).filter(({ adopted }) => !adopted);

/** Decide {verdict, …labelling} on a pair. An acceptance also replaces those of other sources. */
function decide(pair, { verdict, links, inserted, sentences, implied, started_from = pair.started_from }) {
  const content = { pair: pair.key, verdict, links, inserted, sentences, implied, started_from };
  const yields = (other) => other.pair === pair.key || (accepts(content) && accepts(other));
  const log = logs.of(pair.item).filter((other) => !(isDraft(other) && yields(other)));
  const replaced = standingAmong([...log, ...pair.item.earlier]).filter(yields);
  const saysSo = (other) => sameDecision(other, content) && log.includes(other) && !other.adopted;
  const alreadySo = verdict === "withdraw" ? !opinionsAmong(replaced).length : replaced.length && replaced.every(saysSo);
  if (!alreadySo) {
    const replaces = [...new Set(replaced.flatMap((other) => [other.id, ...other.replaces]))];
    const made = { id: newDecisionId(), by: "person", annotator: annotatorName(), at: isoTime(Date.now()) };
    log.push({ ...content, ...made, replaces, pairId: sentences && pair.id });
  }
  logs.write(pair.item, log);
}

/** Take back what was decided here on a pair: forget it or, if it has been saved, withdraw it. */
function takeBack(pair) {
  const onPair = (decision) => decision.pair === pair.key;
  logs.write(pair.item, logs.of(pair.item).filter((decision) => !(isDraft(decision) && onPair(decision))));
  if (madeHere(pair.item).some(onPair)) decide(pair, { verdict: "withdraw" });
}

/** Take back the decision made here or, if there is none, withdraw the earlier ones. */
function withdraw(pair) {
  const mine = madeHere(pair.item).find((decision) => decision.pair === pair.key);
  if (mine && mine.verdict !== "withdraw") takeBack(pair);
  else decide(pair, { verdict: "withdraw" });
}

/** Correcting a pair implies accepting it, unless the correction only brings back what was there. */
function correct(pair, labelling) {
  const mine = madeHere(pair.item).find((decision) => decision.pair === pair.key && accepts(decision));
  const implied = mine?.implied ?? !mine;
  const others = logs.of(pair.item).filter((decision) => decision !== mine);
  const { status, opinions } = outcomeOf(pair.item, others);
  const before = opinions.find((decision) => decision.pair === pair.key) ?? pair;
  const reverts = status !== "disputed" && before.links && sameLabelling(before, labelling);
  if (mine?.implied && isDraft(mine) && reverts) logs.write(pair.item, others);
  else decide(pair, { ...labelling, verdict: "accept", implied });
}
