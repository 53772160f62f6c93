// Inserted sentences that another article explains.

/** The article's name and, if the page has its text, the sentence that shares most with `text`. */
function lenderNote({ id, article }, text) {
  const { title, sentences = [] } = article === undefined ? {} : articleAt(article);
  const wording = wordingOf([text]);
  const overlaps = sentences.map((sentence) => [...wordingOf([sentence])].filter((it) => wording.has(it)).length);
  const closest = sentences[overlaps.indexOf(Math.max(...overlaps))];
  return [
    element("b", {}, bilingual(BORROWED)),
    ` ${id} `,
    element("span", { lang: "ja", className: "title" }, title),
    closest && [toolButton("lender", ["Read", "読む"], "Read that article 記事を読む"), element("q", { lang: "ja" }, marked(closest, wording))],
  ];
}

function showLender({ id, article }, text) {
  const { title, date, sentences } = articleAt(article);
  const wording = wordingOf([text]);
  fill(
    "lender-article",
    element("p", { className: "meta" }, bilingual(BORROWED), ` ${id} ${date ?? ""}`),
    element("h2", { lang: "ja" }, title),
    element("ol", { lang: "ja" }, sentences.map((sentence) => element("li", {}, marked(sentence, wording)))),
  );
  byId("lender").showModal();
}
