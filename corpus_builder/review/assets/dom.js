// The page's data, its names in both languages, and elements. Text only ever becomes text nodes.

const byId = (id) => document.getElementById(id);
const PAGE = JSON.parse(byId("data").textContent);
const PAIRS = PAGE.pairs;
const PAIR_BY_KEY = new Map(PAIRS.map((pair) => [pair.key, pair]));

const LABELS = {
  edit: ["Edit", "編集"],
  split: ["Split", "スプリット"],
  merge: ["Merge", "マージ"],
  delete: ["Delete", "文の削除"],
  insert: ["Insert", "文の挿入"],
  unaligned: ["Unaligned", "未対応"],
};
const STATUSES = {
  open: ["○ Unchecked", "未確認"],
  accepted: ["✓ Accepted", "承認済み"],
  corrected: ["✎ Corrected", "修正済み"],
  rejected: ["✕ Rejected", "却下"],
  checked: ["● Checked earlier", "確認済み"],
};
const SCORES = {
  confidence: ["Link confidence", "確信度"],
  probability: ["Pair probability", "ペアの確率"],
  similarity: ["Similarity", "類似度"],
};
const REFERENCES = { annotations: ["Annotations", "アノテーション"], corpus: ["Other corpus", "比較先"] };

const formatCount = (count) => count.toLocaleString("en");
const formatScore = (score) => score?.toFixed(2) ?? "";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

const bilingual = ([english, japanese]) => [`${english} `, element("span", { lang: "ja" }, japanese)];
const button = (names, onclick) => element("button", { onclick }, bilingual(names));

function statusBadge(status) {
  return element("span", { className: `status ${status}` }, bilingual(STATUSES[status]));
}

/** Show a message, and perhaps an offer of [names, function], until it is closed or replaced. */
function notify(message, offer) {
  const notice = byId("notice");
  const close = () => (notice.hidden = true);
  const buttons = [button(["Close", "閉じる"], close)];
  if (offer) buttons.unshift(button(offer[0], () => (close(), offer[1]())));
  notice.replaceChildren(element("span", {}, bilingual(message)), ...buttons);
  notice.hidden = false;
}
