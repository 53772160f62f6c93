// Comparisons of text: the wording that two sentences share, and whether two articles differ only by cleaning.

const WORD_PAIR = /^[\p{Script=Han}\p{Script=Katakana}ー]{2}$/u;
const GRAMMAR = /^[\p{Script=Hiragana}\p{P}\s]*$/u;

/** Yield [start, length, folded text] for any three characters in a row, and any two of kanji or katakana. */
function* stretchesOf(characters) {
  const folded = characters.map((character) => character.normalize("NFKC").toLowerCase());
  for (let start = 0; start + 1 < folded.length; start++) {
    const two = folded[start] + folded[start + 1];
    if (WORD_PAIR.test(two)) yield [start, 2, two];
    if (start + 2 < folded.length) yield [start, 3, two + folded[start + 2]];
  }
}

/** Return the set of stretches in these sentences. */
function wordingOf(sentences) {
  return new Set(sentences.flatMap((sentence) => Array.from(stretchesOf([...sentence]), ([, , text]) => text)));
}

/** Cut a sentence into runs of {text, shared}. A short run of kana alone does not count as shared. */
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

// What cleaning may remove, as in `text/identity.py`: readings, glosses, bylines and spaces.
const ASIDE = /[（(][^（）()]*[）)]|《[ぁ-ヿ]*》|【[^【】]*】|[｜\s]/g;

/** Overwrite each aside with NULs, so that the other characters keep their positions. */
function maskAsides(text) {
  const masked = text.replace(ASIDE, (aside) => "\0".repeat(aside.length));
  return masked === text ? text : maskAsides(masked);
}

const halfWidth = (text) => text.replace(/[！-～]/g, (character) => character.normalize("NFKC"));
const withoutAsides = (text) => halfWidth(maskAsides(text).replaceAll("\0", ""));
const sameTexts = (a, b) => a.length === b.length && a.every((text, index) => text === b[index]);

/** Cut the text of `sentences` where those of `model` end. Return undefined if more than the cleaning differs. */
function dividedLike(sentences, model) {
  const text = sentences.join("");
  if (model.join("") === text) return model;
  const [own, wanted] = [sentences.map(withoutAsides), model.map(withoutAsides)];
  if (sameTexts(own, wanted)) return sentences;
  if (own.join("") !== wanted.join("") || wanted.includes("")) return undefined;
  const positions = Array.from(sentences.map(maskAsides).join("").matchAll(/[^\0]/g), ({ index }) => index);
  const divided = [];
  let [start, count] = [0, 0];
  for (const { length } of wanted) {
    count += length;
    divided.push(text.slice(start, positions[count]));
    start = positions[count];
  }
  return divided;
}
