// What stands between the pair's bar and the board: who decided, disputes, comparisons, candidates.

const byline = (decision) => [
  element("span", { className: `verdict ${decision.verdict}` }, bilingual(VERDICTS[decision.verdict])),
  element("b", {}, authorOf(decision)),
  decision.at && element("time", {}, formatTime(decision.at).slice(0, 16)),
];

/** Who else has decided on this pair. */
function decidedBanners(pair) {
  if (verdictOn(pair) === "disputed") return [];
  const mine = madeHere(pair.item);
  const theirs = logs.outcome(pair.item).standing.filter((it) => it.pair === pair.key && !mine.includes(it));
  return theirs.map((decision) => element("p", { className: "decided" }, byline(decision)));
}

function referenceBanner(other) {
  const agrees = other.kind === "same";
  const sign = element("span", { className: agrees ? "" : "differs" }, agrees ? "= " : "≠ ");
  return element(
    "p",
    {},
    element("span", {}, sign, bilingual(differenceName(other.reference, other.kind))),
    other.links && !agrees && button(["Use these", "採用"], () => editBoard(() => other)),
  );
}

/** The sentences on which `side` differs from the other acceptances of its pair, as "3 → 2". */
function disputedLinks(side, sides) {
  const others = sides.filter((it) => it !== side && it.pair === side.pair && accepts(it));
  const [sourceCount, targetCount] = sizesOf(pairOf(side), side);
  if (!others.length || others.some((it) => !sameSentences(it, side))) {
    return [bilingual([`${sourceCount} → ${targetCount} sentences`, "文"]), bilingual([`${side.links.length} links`, "対応"])];
  }
  const [ours, ...theirs] = [side, ...others].map(({ links }) => partnersOf(links, "source", sourceCount));
  const links = ours.flatMap((targets, index) =>
    theirs.some((it) => String(it[index]) !== String(targets)) ? `${index + 1} → ${targets.join(", ") || "∅"}` : [],
  );
  const inserted = side.inserted.filter((number) => others.some((it) => !it.inserted.includes(number)));
  return [...links, ...inserted.map((number) => `∅ → ${number}`)];
}

function disputeCard(side, sides) {
  const pair = pairOf(side);
  const { id, title } = articleOf(pair, "source");
  const onBoard = pair === board.pair && (accepts(side) ? sameLabelling(side, board.shown) : verdictOn(pair) === "reject");
  const look = () => ((board.preferred = side), show(pair.item, pair));
  const choose = () => (steps.take(pair, () => decide(pair, { ...side, implied: false })), look());
  const buttons = [
    accepts(side) && verdictOn(pair) === "disputed" && !onBoard && button(["Show", "表示"], look),
    button(["Choose this", "これを採用"], choose),
  ];
  return element(
    "section",
    { className: "card", ariaCurrent: String(onBoard) },
    element("header", {}, byline(side), element("span", {}, buttons)),
    sides.some((it) => it.pair !== side.pair) && element("p", { lang: "ja" }, [id, title].filter(Boolean).join(" ")),
    element("p", { className: "links" }, accepts(side) && disputedLinks(side, sides).map((it) => element("span", {}, it))),
  );
}

function candidateTab(pair, index) {
  const { id, title, sentences } = articleOf(pair, "source");
  const verdict = verdictOn(pair);
  const mark = { accept: "✓", reject: "✕", disputed: "▲" }[verdict];
  const tab = element(
    "button",
    { className: "candidate", title: [id, title].filter(Boolean).join(" "), ariaCurrent: String(pair === board.pair) },
    element("kbd", {}, index + 1),
    element("span", { lang: "ja", className: "title" }, title || sentences[0] || id),
    mark && element("span", { className: `verdict ${verdict}` }, mark),
    element("span", { className: "score" }, formatScore(pairScore(pair))),
  );
  tab.onclick = () => show(pair.item, pair);
  return tab;
}

function renderPanels(pair) {
  const [{ item }, sides] = [pair, disputeOn(pair.item)];
  fill("opinions", decidedBanners(pair), referencesFor(pair, board.shown).map(referenceBanner));
  fill("dispute", sides.map((side) => disputeCard(side, sides)));
  fill("candidates", item.pairs.length > 1 && [element("span", {}, bilingual(["Sources", "候補"])), item.pairs.map(candidateTab)]);
}
