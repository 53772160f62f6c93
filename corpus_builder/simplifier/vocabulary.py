"""Subword tokens. A learned vocabulary can spell any text, since it falls back on bytes."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from more_itertools import chunked
from tokenizers import Tokenizer, decoders, models, trainers

from corpus_builder.evaluation.words import JAPANESE
from corpus_builder.text.mecab import split_words

MAX_TOKENS = 500
"""The length of the longest text that a model reads. BERT has 512 positions."""

_MARKS = ["[PAD]", "[CLS]", "[SEP]"]
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
_MIN_COUNT = 3
_CHUNK = re.compile(r" ?[^\s\0]+|[\s\0]")
_LATIN_WORD = re.compile(r" ?\w+| ?\W")
_GAP = re.compile(r"(\w++|\S) (?=(\w+|\S))")
_CONTRACTION = re.compile(r" ?' (s|t|d|m|re|ve|ll)\b")
_BATCH = 10_000

Tokens = list[int]


@dataclass(frozen=True, slots=True)
class SpecialTokens:
    """The ids of the special tokens."""

    pad: int
    start: int
    """[CLS], which opens both the source and the output."""
    end: int


@dataclass(frozen=True)
class Vocabulary:
    """A tokenizer, either learned from the examples or that of a pretrained encoder."""

    tokenizer: Tokenizer
    marks: SpecialTokens
    pretrained: bool = False

    @classmethod
    def learn(cls, sentences: Sequence[str], size: int) -> "Vocabulary":
        """Learn a byte-pair encoding within words, so that both sides of a pair are cut alike."""
        words = [word for sentence in sentences for word in _words(sentence)]
        counts = Counter("".join(words))
        alphabet = [letter for letter, n in counts.most_common(size // 2) if n >= _MIN_COUNT]
        learner = Tokenizer(models.BPE())
        trainer = trainers.BpeTrainer(
            vocab_size=size,
            min_frequency=_MIN_COUNT,
            special_tokens=_MARKS + _BYTES,
            initial_alphabet=alphabet,
            limit_alphabet=len(alphabet),
            show_progress=False,
        )
        learner.train_from_iterator(words, trainer)
        # Rebuilt without special tokens, so that "[SEP]" in a user's text is only text.
        learned = json.loads(learner.to_str())["model"]
        merges = [tuple(merge) for merge in learned["merges"]]
        tokenizer = Tokenizer(models.BPE(learned["vocab"], merges, byte_fallback=True))
        tokenizer.decoder = decoders.Sequence([decoders.ByteFallback(), decoders.Fuse()])
        return cls(tokenizer, SpecialTokens(*(learned["vocab"][mark] for mark in _MARKS)))

    def __len__(self) -> int:
        return int(self.tokenizer.get_vocab_size())

    def encode(self, sentences: Sequence[str]) -> list[Tokens]:
        """Return the tokens of each sentence, between the start and end marks."""
        encoded = []
        for batch in chunked(sentences, _BATCH):
            words = [[text] if self.pretrained else _words(text) for text in batch]
            for encoding in self.tokenizer.encode_batch_fast(
                words, is_pretokenized=True, add_special_tokens=False
            ):
                encoded.append([self.marks.start, *encoding.ids, self.marks.end])
        return encoded

    def unknown_share(self, sentences: Sequence[str]) -> float:
        """Return the share of the sentences' tokens that are the unknown token."""
        tokens = [token for sentence in self.encode(sentences) for token in sentence[1:-1]]
        name = getattr(self.tokenizer.model, "unk_token", "") or "<unk>"
        unknown = self.tokenizer.token_to_id(name)
        return sum(token == unknown for token in tokens) / (len(tokens) or 1)

    def decode(self, tokens: Tokens, source: str = "") -> str:
        """Return the text of some tokens, with U+FFFD for what cannot be spelled.

        A pretrained tokenizer loses the spacing, which is then taken from `source`.
        """
        text = str(self.tokenizer.decode(tokens, skip_special_tokens=False))
        if not self.pretrained:
            return text
        if unknown := getattr(self.tokenizer.model, "unk_token", None):
            text = text.replace(unknown, "\ufffd")
        return spaced_like(source, text)


def spaced_like(source: str, text: str) -> str:
    """Remove WordPiece's spaces around punctuation and kanji, unless `source` has them too."""

    def gap(match: re.Match[str]) -> str:
        left, right = match.groups()
        if left.isalnum() and right.isalnum() and not JAPANESE.search(left + right):
            return match[0]
        if f"{left} {right}" in source:
            return match[0]
        closed = left + right in source or JAPANESE.search(left + right)
        return left if closed or left in "([$-/" or right in ")]%:;-/" else match[0]

    return _GAP.sub(gap, _CONTRACTION.sub(r"'\1", text))


def _words(text: str) -> list[str]:
    """Split a text into words that join back into exactly that text."""
    words = []
    for chunk in _CHUNK.findall(text):
        if JAPANESE.search(chunk):
            words += [" "] * chunk.startswith(" ") + split_words(chunk)
        else:
            words += _LATIN_WORD.findall(chunk)
    return words
