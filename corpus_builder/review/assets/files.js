// Decisions to and from JSON Lines, in the shape that every command reads as annotations.

function annotationRecord(pair) {
  const { links, inserted, verdict } = decisions.of(pair);
  const { id, source, target } = pair;
  const judgement = verdict === "rejected" ? { links: [], inserted: [], rejected: true } : { links, inserted };
  return { id, source, target, ...judgement };
}

/** Never the name of an earlier file, which may hold another round's work. */
function fileName() {
  const localTime = new Date().toLocaleString("sv").replace(/[-:]/g, "").replace(" ", "-");
  return `${PAGE.name}-${PAGE.key.slice(0, 4)}-${localTime}.jsonl`;
}

function saveFile() {
  const lines = PAIRS.filter((pair) => decisions.isDecided(pair)).map(
    (pair) => `${JSON.stringify(annotationRecord(pair))}\n`,
  );
  if (lines.length) {
    const href = URL.createObjectURL(new Blob(lines, { type: "application/x-ndjson" }));
    element("a", { href, download: fileName() }).click();
    setTimeout(() => URL.revokeObjectURL(href), 600_000); // A "save as" dialog may stay open.
  } else {
    notify(["Nothing to save: correct, accept or reject a pair first.", "保存する判断がまだありません。"]);
  }
  decisions.markSaved(PAIRS);
}

/** The [pair, decision] of each line that is a person's decision on a pair of this page. */
function parseDecisions(text) {
  const pairById = new Map(PAIRS.map((pair) => [pair.id, pair]));
  const found = new Map();
  let skipped = 0;
  for (const [index, line] of text.split("\n").entries()) {
    if (!line.trim()) continue;
    const record = attempt(() => JSON.parse(line));
    if (!record?.source || !record.target) return { badLine: index + 1 };
    const pair = pairById.get(record.id);
    const sameText = (side) => JSON.stringify(record[side].sentences) === JSON.stringify(pair[side].sentences);
    const given = { links: record.links, inserted: record.inserted ?? [] };
    if (!pair || !SIDES.every(sameText) || record.checked === false || record.labelled_by === "model") skipped++;
    else if (record.rejected) found.set(pair, { ...undecided(pair), verdict: "rejected" });
    else if (fits(given, pair)) found.set(pair, { ...alignmentOf(given.links, given.inserted), verdict: "accepted" });
    else return { badLine: index + 1 };
  }
  return { found: [...found], skipped };
}

/** Add a file's decisions. Where the person has decided otherwise here, theirs stand unless they say so. */
function loadFile(name, text, onChange) {
  const { found, skipped, badLine } = parseDecisions(text);
  if (badLine) {
    notify([
      `${name}, line ${badLine}, is not a saved decision. Nothing was loaded.`,
      `${badLine} 行目を読めないため、何も読み込んでいません。`,
    ]);
    return;
  }
  const gist = ({ links, inserted, verdict }) => (verdict === "rejected" ? verdict : JSON.stringify([links, inserted]));
  const clashes = ([pair, decision]) => decisions.isDecided(pair) && gist(decisions.of(pair)) !== gist(decision);
  const [fresh, clashing] = [found.filter((change) => !clashes(change)), found.filter(clashes)];
  const take = (changes) => {
    decisions.change(changes);
    decisions.markSaved(changes.map(([pair]) => pair));
    onChange();
  };
  take(fresh);
  const parts = [
    [`Loaded ${fresh.length}.`, `${fresh.length} 件を読み込みました。`],
    skipped && [`Skipped ${skipped}: not on this page, or not checked by a person.`, `${skipped} 件は対象外です。`],
    clashing.length && [`Kept your own decision on ${clashing.length}.`, `${clashing.length} 件は手元の判断を残しました。`],
  ].filter(Boolean);
  notify(
    [0, 1].map((language) => parts.map((part) => part[language]).join(" ")),
    clashing.length && [["Use the file's", "ファイルの判断を使う"], () => take(clashing)],
  );
}
