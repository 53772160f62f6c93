"""The two interfaces that a method implements, and its implementations, imported on demand."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Protocol, cast

from corpus_builder.records import Pair
from corpus_builder.settings import Method, Settings, parse_method

if TYPE_CHECKING:
    from corpus_builder.pairing.windows import Window


class ArticlePairer(Protocol):
    def __call__(self, windows: Iterable["Window"], settings: Settings) -> Iterator[Pair]:
        """The best pair for each target of each window, in order."""


class SentenceLinker(Protocol):
    def __call__(
        self, pairs: Iterable[Pair], settings: Settings, cores: int | None
    ) -> Iterator[Pair]:
        """The same pairs, each with its alignment."""


def article_pairer(method: Method) -> ArticlePairer:
    module = import_module(f"corpus_builder.pairing.{parse_method(method)}")
    return cast(ArticlePairer, module.pair_articles)


def sentence_linker(method: Method) -> SentenceLinker:
    module = import_module(f"corpus_builder.linking.{parse_method(method)}")
    return cast(SentenceLinker, module.link_sentences)
