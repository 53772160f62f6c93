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
  open: ["Unchecked", "未確認", "○"],
  disputed: ["Disputed", "判断が対立", "▲"],
  outdated: ["Text changed", "本文が変更", "△"],
  accepted: ["Accepted", "承認済み", "✓"],
  corrected: ["Corrected", "修正済み", "✎"],
  moved: ["Other source", "記事を変更", "⇄"],
  rescued: ["Rescued", "ペアに追加", "+"],
  rejected: ["Rejected", "却下", "✕"],
  checked: ["Checked earlier", "確認済み", "●"],
  model: ["Model-labelled", "モデルの判断", "◇"],
  short: ["Fell short", "基準未満", "○"],
  compared: ["Other corpus", "比較先のみ", "○"],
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
  links: ["other links", "対応が違う"],
  insertions: ["other insertions", "挿入だけ違う"],
  rejected: ["rejected", "却下"],
  "other source": ["another source", "記事が違う"],
  "other sentences": ["other sentences", "区切りが違う"],
  absent: ["lacks this pair", "ペアがない"],
  added: ["adds this pair", "ペアを追加"],
};

/** The orders of the list, each with its name and what it is for. */
const ORDERS = {
  doubt: {
    names: ["Most doubtful first", "誤りが多そうな順"],
    purpose: ["To mend the most errors in little time.", "短い時間で多くの誤りを直すための順です。"],
  },
  random: {
    names: ["Random", "ランダムな順"],
    purpose: [
      "To measure the corpus's quality. Go from the top, skip no pair, and read every sentence.",
      "全体の正確さを測るための順です。上から飛ばさずに、すべての文を確かめてください。",
    ],
  },
  corpus: {
    names: ["As in the corpus", "コーパスの順"],
    purpose: ["To go through all of the pairs.", "すべてのペアを順に見るときに使います。"],
  },
  score: {
    names: ["Lowest score first", "スコアが低い順"],
    purpose: ["To sort by the score chosen below.", "下で選んだスコアの低いペアから並べます。"],
  },
};

const differenceName = (reference, kind) =>
  REFERENCES[reference].map((name, language) => `${name}: ${DIFFERENCES[kind][language]}`);
const authorOf = ({ annotator, by }) => annotator || (by === "model" ? "A model モデル" : "No name 名前なし");
const statusBadge = (status) => element("span", { className: `status ${status}` }, bilingual(STATUSES[status]));
