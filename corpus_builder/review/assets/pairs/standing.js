// What the decisions on one item amount to.
//
// A decision has the fields of its saved record, the key of its `pair`, its `pairId` and, if it accepts, a labelling.
// The page adds these, and never writes them to a file:
//   earlier   It came with the page.
//   outdated  It came with the page, but is about text that has since changed. Its links are those that still fit.
//   own       It was made on this page.
//   implied   It is the acceptance that a correction implies, and nobody has pressed Accept.
//   saved     It has been in a file, so it can only be replaced, never changed or dropped.
//   restates  It is a copy of the decision with this id. `unseenBehind` explains this, and `overruled`.

const accepts = (decision) => decision.verdict === "accept";
const isOn = (pair) => (decision) => decision.pair === pair.key;

/** Tell whether the page can write a decision. It lacks an outdated one's text, and `dispute` only stands in. */
const canBeSaved = ({ verdict, outdated }) => ["accept", "reject", "withdraw"].includes(verdict) && !outdated;

/** Return the ids of these decisions and of all that they replace, which is the `replaces` of their successor. */
const lineageOf = (decisions) => distinct(decisions.flatMap(({ id, replaces }) => [id, ...replaces]));

function sameDecision(a, b) {
  return a.pair === b.pair && a.verdict === b.verdict && (!accepts(a) || sameLabelling(a, b));
}

/** Return the decisions that no other replaces. Of several with the same id and links, the first is kept. */
function standingAmong(decisions) {
  const replaced = new Set(decisions.flatMap(({ id, replaces }) => replaces.filter((earlier) => earlier !== id)));
  const copies = Map.groupBy(decisions, ({ id, links, inserted }) => `${id} ${links} ${inserted}`);
  return Array.from(copies.values(), ([first]) => first).filter(({ id }) => !replaced.has(id));
}

/** Leave out withdrawals, outdated decisions and, if a person has decided, every model's decision. */
function opinionsAmong(decisions) {
  const given = decisions.filter(({ verdict, outdated }) => verdict !== "withdraw" && !outdated);
  const byPeople = given.filter(({ by }) => by === "person");
  return byPeople.length ? byPeople : given;
}

/**
 * Return a target's {status} and the decisions {counted} for it, with all {standing} decisions and their {opinions}.
 *
 * Rejecting a source that nobody accepts conflicts with nothing, and all other opinions must agree.
 * This is the rule of `records.resolve`, and both pass one table of cases.
 */
function resolve(decisions) {
  if (!decisions.length) return { status: "undecided", counted: [], standing: [], opinions: [] };
  const standing = standingAmong(decisions);
  const bySource = Array.from(Map.groupBy(standing, ({ pair }) => pair).values(), opinionsAmong);
  const allReject = (opinions) => opinions.every(({ verdict }) => verdict === "reject");
  const contested = opinionsAmong(bySource.filter((opinions) => !allReject(opinions)).flat());
  const rejections = bySource.filter(allReject).flat();
  const all = { standing, opinions: [...contested, ...rejections] };
  if (contested.length) {
    const agree = contested.every((decision) => accepts(decision) && sameDecision(decision, contested[0]));
    return { ...all, status: agree ? "accepted" : "disputed", counted: contested };
  }
  return { ...all, status: rejections.length ? "rejected" : "undecided", counted: opinionsAmong(rejections) };
}

/**
 * Return an item's {status} in the list, the {pair} that stands and the {decision} behind it, if there is one.
 *
 * The result also has the {standing} decisions, their {opinions}, and the {sides} of a dispute.
 */
function outcomeOf(item, decisions) {
  const { status, counted, standing, opinions } = resolve(decisions);
  const sides = status === "disputed" ? counted : [];
  const resolved = { standing, opinions, sides };
  if (sides.length) return { ...resolved, pair: pairOf(sides[0]), status: "disputed" };
  // Rejecting another candidate leaves the item undecided.
  const decisive = (among) => among.find(accepts) ?? among.find(isOn(defaultPairOf(item)));
  const decision = decisive(opinions);
  const outdated = decisive(standing.filter((other) => other.outdated));
  if (decision) return { ...resolved, pair: pairOf(decision), decision, status: statusOf(decision) };
  if (outdated) return { ...resolved, pair: pairOf(outdated), status: "outdated" };
  return { ...resolved, pair: defaultPairOf(item), status: item.place === "corpus" ? "open" : item.place };
}

function statusOf(decision) {
  const pair = pairOf(decision);
  const { place, pairs, earlier } = pair.item;
  if (!accepts(decision)) return "rejected";
  if (decision.by === "model") return "model";
  if (decision.earlier) return "checked";
  if (place !== "corpus") return "rescued";
  if (pair !== pairs[0]) return "moved";
  const before = earlier.filter(isOn(pair)).find(accepts);
  return [pair, before].some((given) => given && sameLabelling(given, decision)) ? "accepted" : "corrected";
}

/**
 * Return the labelling from which work on a pair goes on.
 *
 * That is the acceptance that stands (in a dispute, the `preferred` one), or else one that gave way to another source,
 * or else what still fits of an outdated one, or else the pair as it was given.
 */
function labellingFor(pair, decisions, preferred) {
  const { standing, opinions } = resolve(decisions);
  const acceptances = (among) => among.filter(isOn(pair)).filter(accepts);
  const rivalReplaces = opinions.filter(accepts).flatMap(({ replaces }) => replaces);
  return (
    acceptances(opinions).find(({ id }) => id === preferred?.id) ??
    acceptances(opinions)[0] ??
    acceptances(decisions).findLast(({ id }) => rivalReplaces.includes(id)) ??
    acceptances(standing).findLast(({ outdated }) => outdated) ??
    pair
  );
}

/** Tell whether a value from storage or a file is a decision on a pair of this page. */
function isDecision(value) {
  const described = typeof value.id === "string" && canBeSaved(value) && Array.isArray(value.replaces);
  return described && pairOf(value) && (!accepts(value) || fits(pairOf(value), value));
}

/** Return a decision on `pair` with the fields that a file holds, and none of those that the page adds. */
function plainDecision(pair, { id, verdict, by, annotator, at, started_from, replaces, ...labelling }) {
  const described = { pair: pair.key, pairId: pair.id, id, verdict, by, annotator, at, started_from, replaces };
  return verdict === "accept" ? { ...described, ...labellingIn(labelling) } : described;
}
