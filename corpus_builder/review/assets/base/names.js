// The names of labels, statuses and differences, in English and Japanese.

const LABELS = {
  edit: ["Edit", "編集"],
  split: ["Split", "スプリット"],
  merge: ["Merge", "マージ"],
  delete: ["Delete", "文の削除"],
  insert: ["Insert", "文の挿入"],
  unaligned: ["Unaligned", "未対応"],
};
const BORROWED = ["From another article", "別の記事から"];
const STATUSES = {
  open: ["○ Unchecked", "未確認"],
  disputed: ["▲ Disputed", "判断が対立"],
  outdated: ["△ Text changed", "本文が変更"],
  accepted: ["✓ Accepted", "承認済み"],
  corrected: ["✎ Corrected", "修正済み"],
  moved: ["⇄ Other source", "記事を変更"],
  rescued: ["+ Rescued", "ペアに追加"],
  rejected: ["✕ Rejected", "却下"],
  checked: ["● Checked earlier", "確認済み"],
  model: ["◇ Model-labelled", "モデルの判断"],
  short: ["○ Fell short", "基準未満"],
  compared: ["○ Other corpus", "比較先のみ"],
};
const SCORES = {
  confidence: ["Link confidence", "確信度"],
  probability: ["Pair probability", "ペアの確率"],
  similarity: ["Similarity", "類似度"],
};
const SIDE_NAMES = { source: ["Source", "難解な記事"], target: ["Target", "平易な記事"] };
const VERDICTS = {
  accept: ["Accepted", "承認"],
  reject: ["Rejected", "却下"],
  withdraw: ["Withdrawn", "撤回"],
  dispute: ["Disputed in files that this page lacks", "別のファイルで判断が対立"],
};
const REFERENCES = {
  annotations: ["Annotations", "アノテーション"],
  method: ["Automatic", "自動の結果"],
  corpus: ["Other corpus", "比較先"],
};
const DIFFERENCES = {
  same: ["the same links", "対応は一致"],
  links: ["other links", "文の対応が異なる"],
  insertions: ["only other insertions", "挿入の判断だけ異なる"],
  rejected: ["rejected", "却下されている"],
  "other source": ["another source", "元の記事が異なる"],
  "other sentences": ["other sentences", "文の区切りが異なる"],
  absent: ["lacks this pair", "このペアがない"],
  added: ["a pair that this method missed", "自動では見つからなかったペア"],
};

const differenceName = (reference, kind) =>
  REFERENCES[reference].map((name, language) => `${name}: ${DIFFERENCES[kind][language]}`);
const authorOf = ({ annotator, by }) => annotator || (by === "model" ? "A model モデル" : "No name 名前なし");
const statusBadge = (status) => element("span", { className: `status ${status}` }, bilingual(STATUSES[status]));
