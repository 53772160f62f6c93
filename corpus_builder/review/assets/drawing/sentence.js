// The parts of one sentence on the board: its number, label and partners, what others have instead, its tools,
// and the second source that it is borrowed from.

function toolButton(action, label, title, tabIndex = -1) {
  const node = element("button", { className: "tool", tabIndex, title }, bilingual(label));
  node.dataset.tool = action;
  return node;
}

/** Return a sentence's number, label and partners, with the probability of each link that the method made. */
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

/** Return what a rival labelling has instead: other targets for a source, or another answer on an insertion. */
function rivalNote(rival, shown, { side, number }, rivalPartners, partners) {
  let instead;
  if (side === "source" && String(rivalPartners) !== String(partners)) {
    instead = rivalPartners.length ? `→ ${rivalPartners.join(", ")}` : bilingual(LABELS.delete);
  } else if (side === "target" && !rivalPartners.length) {
    const [inserted, shownInserted] = [rival, shown].map((labelling) => labelling.inserted.includes(number));
    if (inserted !== shownInserted) instead = bilingual(LABELS[inserted ? "insert" : "unaligned"]);
  }
  return instead && element("span", { className: "differs" }, "≠ ", rival.name, ": ", instead);
}

function sentenceTools(isLast) {
  return element(
    "span",
    { className: "tools" },
    toolButton("cut", ["Cut", "区切る"], "Cut this sentence in two 文を二つに区切る (C)"),
    !isLast && toolButton("join", ["Join", "次と結合", "↓"], "Join with the next sentence 次の文と結合する (M)"),
  );
}

/** Return the nodes of a text, with the parts that are in `wording` marked. */
const marked = (text, wording) =>
  sharedRuns(text, wording).map(({ text, shared }) => (shared ? element("mark", {}, text) : text));

/** Return a second source's name and, if the page has its text, the sentence that shares most with `text`. */
function secondSourceNote({ id, article }, text) {
  const { title, sentences = [] } = article === undefined ? {} : articleAt(article);
  const wording = wordingOf([text]);
  const overlaps = sentences.map((sentence) => [...wordingOf([sentence])].filter((part) => wording.has(part)).length);
  const closest = sentences[overlaps.indexOf(Math.max(...overlaps))];
  return [
    element("b", {}, bilingual(BORROWED)),
    ` ${id} `,
    element("span", { lang: "ja", className: "title" }, title),
    closest && toolButton("read", ["Read", "読む"], "Read that article 記事を読む (O)", 0),
    closest && element("q", { lang: "ja" }, marked(closest, wording)),
  ];
}

/** Open the dialog that shows a second source whole. */
function showSecondSource({ id, article }, text) {
  const { title, date, sentences } = articleAt(article);
  const wording = wordingOf([text]);
  fill(
    "second-source-article",
    element("p", { className: "meta" }, bilingual(BORROWED), ` ${id} ${date ?? ""}`),
    element("h2", { lang: "ja" }, title),
    element("ol", { lang: "ja" }, sentences.map((sentence) => element("li", {}, marked(sentence, wording)))),
  );
  byId("second-source").showModal();
}
