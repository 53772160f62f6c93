// The line above a sentence: its number, label and partners, and what others have instead.

const toolButton = (action, label, title) => {
  const node = element("button", { className: "tool", tabIndex: -1, title }, bilingual(label));
  node.dataset.tool = action;
  return node;
};

/** Partners are named with the probability of each link that the method made. */
function sentenceFacts(pair, shown, { side, number }, label, partners) {
  const named = partners.map((partner) => {
    const given = side === "source" && !shown.sentences ? linkIndex(pair, [number, partner]) : -1;
    const probability = formatScore(pair.link_probabilities?.[given]);
    return probability ? `${partner} (${probability})` : partner;
  });
  const toggle = side === "target" && !partners.length && { tabIndex: -1, title: "Insert 文の挿入 ⇄ Unaligned 未対応 (I)" };
  const chip = element(toggle ? "button" : "span", { className: "chip", ...toggle }, bilingual(LABELS[label]));
  if (toggle) chip.dataset.tool = "insert";
  return [
    element("span", { className: "number" }, number),
    chip,
    named.length > 0 && element("span", {}, `${side === "source" ? "→" : "←"} ${named.join(", ")}`),
  ];
}

/** What a rival has instead: other targets for a source, or another answer on an insertion. */
function rivalNote(rival, shown, { side, number }, theirs, ours) {
  let instead;
  if (side === "source" && String(theirs) !== String(ours)) {
    instead = theirs.length ? `→ ${theirs.join(", ")}` : bilingual(LABELS.delete);
  } else if (side === "target" && !theirs.length) {
    const [inserted, ourInserted] = [rival, shown].map((it) => it.inserted.includes(number));
    if (inserted !== ourInserted) instead = bilingual(LABELS[inserted ? "insert" : "unaligned"]);
  }
  return instead && element("span", { className: "differs" }, `≠ ${rival.name}: `, instead);
}

function sentenceTools(isLast) {
  return element(
    "span",
    { className: "tools" },
    toolButton("cut", ["Cut", "区切る"], "Cut this sentence in two 文を二つに区切る (C)"),
    !isLast && toolButton("join", ["Join ↓", "つなぐ"], "Join with the next sentence 次の文とつなぐ (M)"),
  );
}

/** A text with the wording marked that it shares. */
const marked = (text, wording) =>
  sharedRuns(text, wording).map(({ text, shared }) => (shared ? element("mark", {}, text) : text));
