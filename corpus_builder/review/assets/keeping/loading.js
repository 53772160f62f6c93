// Saved files back to decisions. Loading only adds: where a file differs, the pair is disputed.

/** What a record that names no decision says, with the id that `with_derived_id` gives it. */
async function impliedDecision(record, pair) {
  const verdict = record.rejected ? "reject" : "accept";
  const by = record.labelled_by === "model" ? "model" : "person";
  const annotator = typeof record.annotator === "string" ? record.annotator : null;
  const { links, inserted } = alignmentOf(record.links ?? [], record.inserted ?? []);
  const content = [verdict, record.rejected ? null : [links, inserted], pair.digest, [by, annotator, null, "unknown"], []];
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(content)));
  return { id: hexOf(new Uint8Array(hash, 0, 8)), verdict, by, annotator, at: null, started_from: "unknown", replaces: [] };
}

/** As in `stated_decisions`: what says that it is a model's, or unchecked, is no person's acceptance. */
function asStated(record, decision) {
  if (record.disputed) return decision;
  if (record.labelled_by === "model" && decision.verdict !== "withdraw") return { ...decision, by: "model" };
  return record.checked === false && accepts(decision) && decision.by === "person" ? [] : decision;
}

/** The decisions on a line, or undefined if its pair is not on this page. Throws if it is damaged. */
async function decisionsOn(line) {
  const record = JSON.parse(line);
  if (!record.source || !record.target) throw new TypeError("not a pair");
  const found = [];
  for (const entry of record.decisions ?? [{}]) {
    const { source, target, links, inserted = [] } = { ...record, ...entry };
    const sentences = { source: source.sentences, target: target.sentences };
    const pair = sentences.source && sentences.target && findPair(record.id, sentences);
    if (!pair || entry.format > PAGE.decision_format || !(record.decisions || pair.digest)) return undefined;
    const { id, verdict, by = "person", annotator, at, started_from, replaces = [] } =
      record.decisions ? entry : await impliedDecision(record, pair);
    const labelling = verdict === "accept" && labellingOf(pair, { links, inserted }, sentences);
    found.push({ pair: pair.key, id, verdict, by, annotator, at, started_from, replaces, ...labelling });
  }
  if (!found.every(isDecision)) throw new TypeError("not a decision");
  return found.flatMap((decision) => asStated(record, decision));
}

/** Add the decisions of all the files, or of none. */
async function loadFiles(files) {
  const [found, elsewhere] = [[], []];
  let unchecked = 0;
  for (const file of files) {
    const bytes = await file.arrayBuffer();
    const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    if (text === undefined) {
      notify([`${file.name} is not JSON Lines in UTF-8. Nothing was loaded.`, "保存したままのファイルを選んでください。"]);
      return;
    }
    for (const [index, line] of text.split("\n").entries()) {
      if (!line.trim()) continue;
      try {
        const decisions = await decisionsOn(line);
        if (decisions) found.push(...decisions);
        else elsewhere.push(line.trim());
        unchecked += decisions?.length === 0;
      } catch {
        notify([
          `${file.name}, line ${index + 1}, is not a saved decision. Nothing was loaded.`,
          `${index + 1} 行目を読めないため、何も読み込んでいません。`,
        ]);
        return;
      }
    }
  }
  logs.adopt(found, true);
  carried.add(elsewhere);
  const items = new Set(found.map((decision) => pairOf(decision).item));
  steps.forget((item) => items.has(item));
  const disputed = [...items].filter((item) => logs.outcome(item).status === "disputed").length;
  const parts = [
    [`Loaded ${found.length}.`, `${found.length} 件を読み込みました。`],
    disputed && [`${disputed} disputed.`, `${disputed} 件は判断が対立しています。`],
    elsewhere.length && [`${elsewhere.length} not on this page; Save keeps them.`, `このページにない ${elsewhere.length} 件も保存に含めます。`],
    unchecked && [`Skipped ${unchecked} unchecked.`, `未確認の ${unchecked} 件は対象外です。`],
  ].filter(Boolean);
  notify([0, 1].map((language) => parts.map((part) => part[language]).join(" ")));
}
