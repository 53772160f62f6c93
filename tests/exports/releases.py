"""Pairs of random text, and ways to look at the releases made of them."""

import datetime
import random

import corpus_builder as cb
from tests.samples import read_records, with_verdict

SPLITS = "train", "validation", "test"
KANJI = [chr(0x4E00 + n) for n in range(3000)]


def text(seed, count=3):
    """Sentences that share nothing with those of another seed."""
    rng = random.Random(seed)
    return tuple("".join(rng.choices(KANJI, k=30)) + "。" for _ in range(count))


def pair(n, source=None, checked=False, **fields):
    source, day = n if source is None else source, datetime.date(2020, 1, 1) + datetime.timedelta(n)
    hard = cb.Document(text(f"s{source}"), f"s{source}", day, f"難しい記事の見出し{source}")
    simple = cb.Document(text(f"t{n}"), f"t{n}", day, f"やさしい記事の見出し{n}")
    alignment = cb.Alignment(((1, 1), (2, 2)), (3,))
    made = cb.Pair(f"s{source}-t{n}", hard, simple, alignment=alignment, **fields)
    return with_verdict(made) if checked else made


def released(folder):
    return [record for split in SPLITS for record in read_records(folder / f"{split}.jsonl")]


def splits_in(folder):
    return {r["id"]: split for split in SPLITS for r in read_records(folder / f"{split}.jsonl")}
