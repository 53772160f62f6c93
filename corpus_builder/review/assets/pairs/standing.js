// What follows from all the decisions on one item, by the rules of `annotations/decisions.py`.
// A decision has the fields of its record, the key of its `pair` and, if it accepts, a labelling.

const accepts = (decision) => decision.verdict === "accept";

function sameDecision(a, b) {
  return a.pair === b.pair && a.verdict === b.verdict && (!accepts(a) || sameLabelling(a, b));
}

/** Those that no other replaces, each once. */
function standingAmong(decisions) {
  const gone = new Set(decisions.flatMap((decision) => decision.replaces));
  return decisions.filter(({ id }) => !gone.has(id) && gone.add(id));
}

/** Those that count: no withdrawal, and a model's only where no person has decided. */
function opinionsAmong(standing) {
  const given = standing.filter((decision) => decision.verdict !== "withdraw");
  const outranks = (other, decision) =>
    other.by === "person" && (other.pair === decision.pair || (accepts(other) && accepts(decision)));
  return given.filter((decision) => decision.by === "person" || !given.some((other) => outranks(other, decision)));
}

/** The opinions on pairs that someone accepts, if they differ; or else none. */
function sidesAmong(opinions) {
  const accepted = new Set(opinions.filter(accepts).map((decision) => decision.pair));
  const contested = opinions.filter((decision) => accepted.has(decision.pair));
  return contested.every((decision) => sameDecision(decision, contested[0])) ? [] : contested;
}

/** An item's {standing, opinions, status}, its `pair`, and the `decision` that makes it so, if any. */
function outcomeOf(item, log) {
  const standing = standingAmong([...log, ...item.earlier]);
  const opinions = opinionsAmong(standing);
  const [first] = item.pairs;
  if (sidesAmong(opinions).length) {
    return { standing, opinions, pair: pairOf(sidesAmong(opinions)[0]), status: "disputed" };
  }
  const decision = opinions.find(accepts) ?? opinions.find(({ pair }) => pair === first.key);
  const pair = decision ? pairOf(decision) : first;
  return { standing, opinions, pair, decision, status: statusOf(pair, decision) };
}

function statusOf(pair, decision) {
  const { place, pairs, earlier } = pair.item;
  if (!decision) return place === "corpus" ? "open" : place;
  if (!accepts(decision)) return "rejected";
  if (decision.by === "model") return "model";
  if (earlier.some(({ id }) => id === decision.id)) return "checked";
  if (place !== "corpus") return "rescued";
  if (pair !== pairs[0]) return "moved";
  const before = opinionsAmong(earlier).find((other) => other.pair === pair.key && accepts(other));
  return [pair, before].some((given) => given && sameLabelling(given, decision)) ? "accepted" : "corrected";
}
