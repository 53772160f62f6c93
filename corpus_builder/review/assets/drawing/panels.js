// The panels between the pair's bar and the board: candidate sources, who decided, comparisons and disputes.

/** Return the sides of an item's dispute. A dispute among others stays in view while it is being settled here. */
function disputeOn(item) {
  const { sides } = work.outcome(item);
  return sides.length ? sides : outcomeOf(item, work.decisionsOn(item, [])).sides;
}

/** Return what stands on one pair: "accept", "reject", "disputed" or undefined. */
function verdictOn(pair) {
  const { opinions, sides } = work.outcome(pair.item);
  return sides.some(isOn(pair)) ? "disputed" : opinions.find(isOn(pair))?.verdict;
}

const outdatedOn = (pair) => work.outcome(pair.item).standing.filter((other) => other.outdated && isOn(pair)(other));

/** Return what the method and the other corpus say about a pair, each as {reference, kind, …labelling}. */
function referencesFor(pair, shown) {
  const compare = (reference, other) => {
    const kind = difference(shown, other);
    return kind && { reference, kind, ...labellingIn(other), started_from: other.started_from };
  };
  const { automatic, item } = pair;
  const lacking = ["absent", "other source"].find((kind) => hasDifference(item, `corpus,${kind}`));
  const acceptances = item.earlier.filter(isOn(pair)).filter(accepts);
  const changedEarlier = acceptances.some((decision) => !sameLabelling(decision, pair));
  return present([
    automatic && changedEarlier && !disputeOn(item).length && compare("method", pair),
    compare("corpus", pair.compared ?? { kind: lacking }),
  ]);
}

/** Return the labellings whose differences are marked on the board, each with a `name`. */
function rivalsOf(pair, shown) {
  const sides = disputeOn(pair.item).filter((side) => isOn(pair)(side) && accepts(side) && sameSentences(side, shown));
  const references = referencesFor(pair, shown).filter(({ kind }) => kind === "links" || kind === "insertions");
  return [
    ...sides.map((side) => ({ name: authorOf(side), ...labellingIn(side) })),
    ...references.map((other) => ({ name: bilingual(REFERENCES[other.reference]), ...labellingIn(other) })),
  ];
}

const byline = (decision) => [
  element("span", { className: `verdict ${decision.verdict}` }, bilingual(VERDICTS[decision.verdict])),
  element("b", {}, authorOf(decision)),
  decision.at && element("time", {}, formatTime(decision.at).slice(0, 16)),
];

/** Return a line for each standing decision on a pair that was made elsewhere. */
function decidedLines(pair) {
  if (verdictOn(pair) === "disputed") return [];
  const others = work.outcome(pair.item).standing.filter((decision) => isOn(pair)(decision) && !decision.own);
  return others.map((decision) => {
    const warning = accepts(decision)
      ? ["The text has changed since. These links still fit.", "その後、本文が変わりました。残った対応を確認してください。", "△"]
      : ["The text has changed since.", "その後、本文が変わりました。", "△"];
    const changed = decision.outdated && element("span", { className: "changed" }, bilingual(warning));
    return element("p", { className: "decided" }, byline(decision), changed);
  });
}

/** Return the line that says how the method or the other corpus differs, with a button to see or take what it has. */
function referenceLine(other) {
  const agrees = other.kind === "same";
  const sign = element("span", { className: agrees ? "" : "differs" }, agrees ? "= " : "≠ ");
  const otherPair = other.kind === "other source" && list.current.pairs.find(inOtherCorpus);
  return element(
    "p",
    {},
    element("span", {}, sign, bilingual(differenceName(other.reference, other.kind))),
    other.links && !agrees && button(["Use these", "採用"], () => editBoard(() => other)),
    otherPair && element("span", { lang: "ja" }, sourceName(otherPair)),
    otherPair && button(["Show", "表示"], () => show(otherPair.item, otherPair)),
  );
}

function sourceName(pair) {
  const { id, title } = articleOf(pair, "source");
  return present([id, title]).join(" ");
}

/** Return the sentences on which `side` differs from the other acceptances of its pair, as texts like "3 → 2". */
function disputedLinks(side, sides) {
  const others = sides.filter((other) => other !== side && other.pair === side.pair && accepts(other));
  const [sourceCount, targetCount] = sizesOf(pairOf(side), side);
  if (!others.length || others.some((other) => !sameSentences(other, side))) {
    return [["sentences", "文", `${sourceCount} → ${targetCount}`], ["links", "対応", `${side.links.length}`]].map(bilingual);
  }
  const [partners, ...otherPartners] = [side, ...others].map(({ links }) => partnersOf(links, "source", sourceCount));
  const links = partners.flatMap((targets, index) => {
    const differs = otherPartners.some((other) => String(other[index]) !== String(targets));
    return differs ? `${index + 1} → ${targets.join(", ") || "∅"}` : [];
  });
  const inserted = side.inserted.filter((number) => others.some((other) => !other.inserted.includes(number)));
  return [...links, ...inserted.map((number) => `∅ → ${number}`)];
}

function disputeCard(side, sides) {
  const pair = pairOf(side);
  const stands = accepts(side) ? sameLabelling(side, board.shown) : verdictOn(pair) === "reject";
  const onBoard = pair === board.pair && stands;
  const look = () => {
    board.preferred = side;
    show(pair.item, pair);
  };
  const choose = () => {
    steps.decide(pair, logAfterVerdict(pair, { ...side, implied: false }));
    look();
  };
  const buttons = [
    accepts(side) && verdictOn(pair) === "disputed" && !onBoard && button(["Show", "表示"], look),
    canBeSaved(side) && button(["Choose this", "これを採用"], choose),
  ];
  const links = accepts(side) ? disputedLinks(side, sides) : [];
  return element(
    "section",
    { className: "card", ariaCurrent: String(onBoard) },
    element("header", {}, byline(side), element("span", {}, buttons)),
    sides.some((other) => other.pair !== side.pair) && element("p", { lang: "ja" }, sourceName(pair)),
    element("p", { className: "links" }, links.map((link) => element("span", {}, link))),
  );
}

function candidateTab(pair, index) {
  const { id, title, sentences } = articleOf(pair, "source");
  const verdict = verdictOn(pair);
  const mark = { accept: "✓", reject: "✕", disputed: "▲" }[verdict];
  const sourcesDiffer = ["corpus,added", "corpus,other source"].some((kind) => hasDifference(pair.item, kind));
  const onclick = () => show(pair.item, pair);
  return element(
    "button",
    { className: "candidate", title: sourceName(pair), ariaCurrent: String(pair === board.pair), onclick },
    element("kbd", {}, index + 1),
    element("span", { lang: "ja", className: "title" }, title || sentences[0] || id),
    inOtherCorpus(pair) && sourcesDiffer && element("span", { className: "differs" }, bilingual(REFERENCES.corpus)),
    mark && element("span", { className: `verdict ${verdict}` }, mark),
    element("span", { className: "score" }, formatScore(pairScore(pair))),
  );
}

function renderPanels(pair) {
  const { pairs } = pair.item;
  const sides = disputeOn(pair.item);
  fill("candidates", pairs.length > 1 && [element("span", {}, bilingual(["Sources", "候補"])), pairs.map(candidateTab)]);
  fill("opinions", decidedLines(pair), referencesFor(pair, board.shown).map(referenceLine));
  fill("dispute", sides.map((side) => disputeCard(side, sides)));
}
