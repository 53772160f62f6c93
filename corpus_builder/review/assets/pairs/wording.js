// Wording that sentences share: any three characters in a row, or two of a kanji or katakana word.

const WORD_PAIR = /^[\p{Script=Han}\p{Script=Katakana}ー]{2}$/u;
const GRAMMAR = /^[\p{Script=Hiragana}\p{P}\s]*$/u;

/** Each stretch that may be shared, as [start, length, text with widths and case folded]. */
function* stretchesOf(characters) {
  const folded = characters.map((character) => character.normalize("NFKC").toLowerCase());
  for (let start = 0; start + 1 < folded.length; start++) {
    const two = folded[start] + folded[start + 1];
    if (WORD_PAIR.test(two)) yield [start, 2, two];
    if (start + 2 < folded.length) yield [start, 3, two + folded[start + 2]];
  }
}

function wordingOf(sentences) {
  return new Set(sentences.flatMap((sentence) => Array.from(stretchesOf([...sentence]), ([, , text]) => text)));
}

/** A sentence cut into runs of {text, shared}. A short run of kana alone is chance. */
function sharedRuns(sentence, wording) {
  if (!wording.size) return [{ text: sentence, shared: false }];
  const characters = [...sentence];
  const shared = characters.map(() => false);
  for (const [start, length, text] of stretchesOf(characters)) {
    if (wording.has(text)) shared.fill(true, start, start + length);
  }
  const runs = [];
  characters.forEach((character, index) => {
    if (shared[index] !== shared[index - 1]) runs.push({ text: "", shared: shared[index] });
    runs.at(-1).text += character;
  });
  return runs.map(({ text, shared }) => ({ text, shared: shared && (text.length > 4 || !GRAMMAR.test(text)) }));
}
