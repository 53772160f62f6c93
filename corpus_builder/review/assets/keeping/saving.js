// Decisions to JSON Lines, in the shape that every command reads as annotations.

/** Loaded lines about pairs that are not on this page. They are saved again as they came. */
const carried = {
  lines: [],

  all() {
    const stored = storage.read("carried")?.lines;
    return [...new Set([...(Array.isArray(stored) ? stored : []), ...this.lines])];
  },

  add(lines) {
    this.lines = [...new Set([...this.all(), ...lines])];
    if (lines.length) storage.write("carried", { lines: this.lines, time: Date.now() });
  },
};

function recordOf(decision) {
  const pair = pairOf(decision);
  const { id, verdict, by, annotator, at, started_from, replaces, links, inserted } = decision;
  const article = (side) => ({ ...articleOf(pair, side), sentences: sentencesOf(pair, decision, side) });
  const borrowed = (pair.borrowed && inserted)?.flatMap((number) => {
    const lender = lenderOf(pair, sentencesOf(pair, decision, "target")[number - 1]);
    return lender ? [[number, lender.id]] : [];
  });
  return {
    id: pair.id,
    similarity: pair.similarity,
    probability: pair.probability,
    source: article("source"),
    target: article("target"),
    ...{ accept: { links, inserted, borrowed }, reject: { links: [], inserted: [], rejected: true } }[verdict],
    decisions: [{ format: PAGE.decision_format, id, verdict, by, annotator, at, started_from, replaces }],
  };
}

/** Never the name of an earlier file, which may hold other work. */
function fileName() {
  const localTime = formatTime(Date.now()).replace(/[-:]/g, "").replace(" ", "-");
  const name = annotatorName()?.replace(/[^\p{L}\p{N}]+/gu, "_");
  return `${[PAGE.name, name, PAGE.key.slice(0, 8), localTime].filter(Boolean).join("-")}.jsonl`;
}

function markSaved() {
  for (const [item, { log }] of logs.entries) {
    if (log.some(({ saved }) => !saved)) logs.write(item, log.map((decision) => ({ ...decision, saved: true })));
  }
}

/** A name that was typed only after some decisions is theirs too. */
function signDrafts() {
  const unsigned = (decision) => isDraft(decision) && !decision.annotator;
  for (const [item, { log }] of annotatorName() ? logs.entries : []) {
    if (log.some(unsigned)) logs.write(item, log.map((it) => (unsigned(it) ? { ...it, annotator: annotatorName() } : it)));
  }
}

function saveFile() {
  signDrafts();
  const decided = ITEMS.flatMap((item) => logs.toSave(item).map((decision) => JSON.stringify(recordOf(decision))));
  const lines = [...decided, ...carried.all()].map((line) => `${line}\n`);
  if (!lines.length) {
    notify(["Nothing to save: correct, accept or reject a pair first.", "保存する判断がまだありません。"]);
    return;
  }
  const [href, download] = [URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" })), fileName()];
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000); // A "save as" dialog may stay open.
  markSaved();
  // A saved decision has replaced other people's for good, so undoing it could not bring them back.
  steps.forget((item) => item.earlier.length || logs.of(item).some(({ adopted }) => adopted));
  notify([
    `Put ${download} beside the earlier files. If no download came, save again.`,
    "以前のファイルと同じフォルダに入れてください。ダウンロードされなければ、もう一度保存してください。",
  ]);
}
