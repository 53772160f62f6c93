// Functions on alignments, {links, inserted}, which are never changed in place.
// A link is [source number, target number], a sentence is {side, number}, and numbers start at 1.

const SIDES = ["source", "target"];
const otherSide = (side) => (side === "source" ? "target" : "source");

/** Return an alignment that is sorted, has no repeats, and has no target both linked and inserted. */
function alignmentOf(links, inserted) {
  const unique = new Map(links.map((link) => [String(link), link]));
  const linked = new Set(links.map(([, target]) => target));
  return {
    links: [...unique.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]),
    inserted: distinct(inserted).filter((target) => !linked.has(target)).sort((a, b) => a - b),
  };
}

function sameAlignment(a, b) {
  return String(a.links) === String(b.links) && String(a.inserted) === String(b.inserted);
}

const linkIndex = ({ links }, [source, target]) => links.findIndex(([s, t]) => s === source && t === target);
const touches = (link, { side, number }) => link[SIDES.indexOf(side)] === number;

function withLinkToggled(alignment, link) {
  const others = alignment.links.filter((other) => String(other) !== String(link));
  return alignmentOf(linkIndex(alignment, link) < 0 ? [...others, link] : others, alignment.inserted);
}

function withoutLinksOf({ links, inserted }, sentence) {
  return alignmentOf(links.filter((link) => !touches(link, sentence)), inserted);
}

function withInsertionToggled(alignment, number) {
  const { links, inserted } = withoutLinksOf(alignment, { side: "target", number });
  const others = inserted.filter((target) => target !== number);
  return alignmentOf(links, inserted.includes(number) ? others : [...others, number]);
}

/** Return, for each of a side's `count` sentences, the numbers of the sentences that it is linked to. */
function partnersOf(links, side, count) {
  const partners = Array.from({ length: count }, () => []);
  const end = SIDES.indexOf(side);
  for (const link of links) partners[link[end] - 1].push(link[1 - end]);
  return partners;
}

/** Return each source sentence's operation. A test keeps this equal to `operations.derive_operations`. */
function deriveOperations(links, sourceCount) {
  const bySource = partnersOf(links, "source", sourceCount);
  const soleClaims = new Map();
  for (const [target] of bySource.filter((targets) => targets.length === 1)) {
    soleClaims.set(target, (soleClaims.get(target) ?? 0) + 1);
  }
  return bySource.map((targets) => {
    if (targets.length !== 1) return targets.length ? "split" : "delete";
    return soleClaims.get(targets[0]) > 1 ? "merge" : "edit";
  });
}

/** Return a label for each sentence of each side. A linked target gets the operation that made it. */
function labelsOf({ links, inserted }, [sourceCount, targetCount]) {
  const source = deriveOperations(links, sourceCount);
  const target = partnersOf(links, "target", targetCount).map((sources, index) => {
    const operations = sources.map((number) => source[number - 1]);
    const made = ["merge", "split", "edit"].find((operation) => operations.includes(operation));
    return made ?? (inserted.includes(index + 1) ? "insert" : "unaligned");
  });
  return { source, target };
}
