// Save and Load: the work as JSON Lines, in the shape that every command reads as annotations.

function recordOf(decision) {
  const pair = pairOf(decision);
  const { id, verdict, by, annotator, at, started_from, replaces, links, inserted } = decision;
  const article = (side) => ({ ...articleOf(pair, side), sentences: sentencesOf(pair, decision, side) });
  const borrowed = (pair.borrowed && inserted)?.flatMap((number) => {
    const secondSource = secondSourceOf(pair, sentencesOf(pair, decision, "target")[number - 1]);
    return secondSource ? [[number, secondSource.id]] : [];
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

/** Return the lines of a saved file. Replaced decisions stay out, since each decision names all that it replaces. */
function linesToSave() {
  for (const [name, { log, unseen }] of work.entries) {
    if (unseen) setLog(ITEMS[name], log); // What is unseen depends on the loaded files, which may have changed.
  }
  const decisions = ITEMS.flatMap((item) => standingAmong([...work.madeOn(item), ...work.loadedOn(item)]));
  const aboutOtherPairs = distinct(work.loads().flatMap(([, { lines }]) => lines));
  return [...decisions.map((decision) => JSON.stringify(recordOf(decision))), ...aboutOtherPairs];
}

/** Return a name that no earlier file has, since that file may hold other work. */
function fileName() {
  const localTime = formatTime(Date.now()).replace(/[-:]/g, "").replace(" ", "-");
  const name = work.annotator.replace(/[^\p{L}\p{N}]+/gu, "_");
  return `${[PAGE.name, name, PAGE.key.slice(0, 8), localTime].filter(Boolean).join("-")}.jsonl`;
}

const asSaved = (decision) => ({ ...decision, saved: true });

function markSaved() {
  for (const [name, entry] of work.entries) {
    if (!unsavedIn(entry).length) continue;
    work.write(name, { ...entry, log: entry.log.map(asSaved), unseen: entry.unseen?.map(asSaved) });
  }
}

function saveFile() {
  const lines = linesToSave().map((line) => `${line}\n`);
  if (!lines.length) {
    notify(["Nothing to save: correct, accept or reject a pair first.", "保存する判断がまだありません。"]);
    return;
  }
  const [href, download] = [URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" })), fileName()];
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000); // A "save as" dialog may stay open.
  markSaved();
  notify([
    `Put ${download} beside the earlier files. If no download came, save again.`,
    `${download} を担当者に渡すか、以前のファイルと同じフォルダに入れてください。ダウンロードされなければ、もう一度保存してください。`,
  ]);
}

/** Apply a record's own flags to one of its decisions: a model's or unchecked record is no person's acceptance. */
function asStated(record, decision) {
  if (record.disputed) return decision;
  if (record.labelled_by === "model" && decision.verdict !== "withdraw") return { ...decision, by: "model" };
  return record.checked === false && accepts(decision) && decision.by === "person" ? [] : decision;
}

/** Return the decision in one `entry` of a record, or undefined if its pair is not on this page. */
async function decisionIn(record, entry) {
  const { source, target, links, inserted = [] } = { ...record, ...entry };
  if (!source.sentences || !target.sentences || entry?.format > PAGE.decision_format) return undefined;
  const given = { source: source.sentences, target: target.sentences };
  const found = findByText([record.id, `${source.id}-${target.id}`].flatMap(pairsWithId), given);
  const described = found && (entry ?? (await impliedDecision(record, found.pair, given)));
  if (!described) return undefined;
  const labelling = accepts(described) && labellingOf(found.pair, { links, inserted }, found.sentences);
  const decision = plainDecision(found.pair, { by: "person", replaces: [], ...described, ...labelling });
  if (!isDecision(decision)) throw new TypeError("not a decision");
  return decision;
}

/** Return the decisions on a line, or undefined if its pair is not on this page. Throw if the line is damaged. */
async function decisionsOnLine(line) {
  const record = JSON.parse(line);
  if (!record.source || !record.target) throw new TypeError("not a pair");
  const unchecked = record.checked === false && record.labelled_by !== "model";
  if (!record.decisions && !record.rejected && (unchecked || record.disputed)) return [];
  const decisions = await Promise.all((record.decisions ?? [undefined]).map((entry) => decisionIn(record, entry)));
  return decisions.every(Boolean) ? decisions.flatMap((decision) => asStated(record, decision)) : undefined;
}

/** Return the {decisions} in files, their {lines} about other pairs and how many are {unchecked}, or a {problem}. */
async function readFiles(files) {
  const content = { decisions: [], lines: [], unchecked: 0 };
  for (const file of files) {
    const bytes = await file.arrayBuffer();
    const text = attempt(() => new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    if (text === undefined) {
      return { problem: [`${file.name} is not JSON Lines in UTF-8.`, `${file.name} を読めません。保存したままのファイルを選んでください。`] };
    }
    for (const [index, line] of text.split("\n").entries()) {
      if (!line.trim()) continue;
      try {
        const decisions = await decisionsOnLine(line);
        if (!decisions) content.lines.push(line.trim());
        else if (!decisions.length) content.unchecked++;
        else content.decisions.push(...decisions);
      } catch {
        const number = index + 1;
        return { problem: [`${file.name}, line ${number}, is not a saved decision.`, `${file.name} の ${number} 行目を読めません。`] };
      }
    }
  }
  return content;
}

/** Add all of the files to the work as one step, or none of them, and return a message that says what happened. */
async function loadFiles(files) {
  const { problem, decisions, lines, unchecked } = await readFiles(files);
  if (problem) return [`${problem[0]} Nothing was loaded.`, `${problem[1]}何も読み込んでいません。`];
  const title = files.map(({ name }) => name).join(", ");
  const madeHere = new Set(ITEMS.flatMap((item) => work.madeOn(item)).map(({ id }) => id));
  const standing = standingAmong(decisions);
  const entry = { log: standing.filter(({ id }) => !madeHere.has(id)).map(asSaved), lines: distinct(lines), title };
  if (isFilled(entry)) steps.load(entry);
  const items = distinct(entry.log.map((decision) => pairOf(decision).item));
  const disputed = items.filter((item) => work.outcome(item).status === "disputed").length;
  const [loaded, elsewhere] = [standing.length, entry.lines.length];
  const parts = [
    [`Loaded ${loaded}.`, `${loaded} 件を読み込みました。`],
    disputed && [`${disputed} disputed.`, `${disputed} 件は判断が対立しています。`],
    elsewhere && [`${elsewhere} not on this page; Save keeps them.`, `このページにない ${elsewhere} 件も保存に含めます。`],
    unchecked && [`Skipped ${unchecked} unchecked.`, `未確認の ${unchecked} 件は対象外です。`],
  ].filter(Boolean);
  return [0, 1].map((language) => parts.map((part) => part[language]).join(" "));
}

/**
 * Return the decision that a record without `decisions` implies, with the id that the library derives from it.
 *
 * That id needs a digest of the record's sentences, so return undefined unless they are those of the page's pair.
 */
async function impliedDecision(record, pair, sentences) {
  if (!pair.digest || !hasSentences(pair, sentences)) return undefined;
  const verdict = record.rejected ? "reject" : "accept";
  const by = record.labelled_by === "model" ? "model" : "person";
  const annotator = typeof record.annotator === "string" ? record.annotator : null;
  const { links, inserted } = alignmentOf(record.links ?? [], record.inserted ?? []);
  const origin = [by, annotator, null, "unknown"];
  const content = [verdict, record.rejected ? null : [links, inserted], pair.digest, origin, []];
  const hash = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(JSON.stringify(content)));
  return { id: hexOf(new Uint8Array(hash, 0, 8)), verdict, by, annotator, at: null, started_from: "unknown" };
}
