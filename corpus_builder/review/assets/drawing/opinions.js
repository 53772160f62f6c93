// Which labelling of a pair is on the board, and whose it is compared with.

/** The sides of a dispute among others. They stay in view while it is being settled here. */
function disputeOn(item) {
  const { status, opinions } = logs.outcome(item);
  const others = [...item.earlier, ...logs.of(item).filter(({ adopted }) => adopted)];
  return sidesAmong(status === "disputed" ? opinions : opinionsAmong(standingAmong(others)));
}

/** The acceptance that stands, in a dispute the `preferred` one, or else the pair as it was given. */
function labellingShown(pair, preferred) {
  const accepted = logs.outcome(pair.item).opinions.filter((it) => it.pair === pair.key && accepts(it));
  return accepted.find(({ id }) => id === preferred?.id) ?? accepted[0] ?? pair;
}

/** What stands on one pair: "accept", "reject", "disputed" or undefined. */
function verdictOn(pair) {
  const { opinions } = logs.outcome(pair.item);
  if (sidesAmong(opinions).some((side) => side.pair === pair.key)) return "disputed";
  return opinions.find((decision) => decision.pair === pair.key)?.verdict;
}

/** What the method and the other corpus say, as {reference, kind, …labelling}. */
function referencesFor(pair, shown) {
  const compare = (reference, other) => {
    const kind = !sameSentences(other, shown) ? "other sentences" : sameAlignment(other, shown) ? "same" : "links";
    return { reference, kind, ...labellingIn(other), started_from: other.started_from };
  };
  const { compared, automatic, item } = pair;
  const changedEarlier = item.earlier.some((it) => it.pair === pair.key && accepts(it) && !sameLabelling(it, pair));
  return present([
    automatic && changedEarlier && !disputeOn(item).length && compare("method", pair),
    compared && (compared.links ? compare("corpus", compared) : { reference: "corpus", kind: compared.kind }),
  ]);
}

/** The named labellings whose differences are marked on the board. */
function rivalsOf(pair, shown) {
  const sides = disputeOn(pair.item).filter((it) => it.pair === pair.key && accepts(it) && sameSentences(it, shown));
  const references = referencesFor(pair, shown).filter(({ kind }) => kind === "links");
  return [
    ...sides.map((side) => ({ name: authorOf(side), ...labellingIn(side) })),
    ...references.map((it) => ({ name: REFERENCES[it.reference][0], ...labellingIn(it) })),
  ];
}
