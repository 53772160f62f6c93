"""Fit a refined model to annotations and known pairs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import length_hint

from threadpoolctl import threadpool_limits

from corpus_builder.errors import UserError, list_of
from corpus_builder.files.jsonl import parse_record
from corpus_builder.pairing.collection import ArticleInput, indexed
from corpus_builder.pairing.known import KnownPairs
from corpus_builder.pairing.search import check_collections
from corpus_builder.records import Pair
from corpus_builder.refined.model import Model, load_model
from corpus_builder.refined.training.articles import fit_pairing
from corpus_builder.refined.training.lexicon import Rewrites
from corpus_builder.refined.training.links import fit_linker
from corpus_builder.refined.training.trials import Trial, build_trials
from corpus_builder.settings import DEFAULTS, Settings


@dataclass(frozen=True)
class Trainer:
    """The data that a model is fitted on. Make one with `prepare`, and then call `fit`.

    Parts of the model for which there is no data are taken from the base model.
    """

    pairs: Sequence[Pair]
    """The pairs whose links are annotated."""
    known: Sequence[Pair]
    """The pairs that are known to belong together."""
    trials: Sequence[Trial]
    rewrites: Rewrites
    settings: Settings
    from_scratch: bool
    notes: Sequence[str] = ()
    """Messages on what became of the known pairs."""

    @classmethod
    def prepare(
        cls,
        annotations: Iterable[Pair] = (),
        settings: Settings = DEFAULTS,
        sources: ArticleInput = (),
        targets: ArticleInput = (),
        rewrites: Iterable[tuple[str, str]] = (),
        from_scratch: bool = False,
    ) -> "Trainer":
        """Gather the data for the linker and, given the articles, for the article pairing.

        Known pairs come from `settings.known_pairs` and the targets' `source_id` column.
        """
        # A generator or a path has no length, and counts as given.
        has_articles = length_hint(sources, 1) > 0
        if has_articles != (length_hint(targets, 1) > 0):
            remedy = "Give both or neither."
            raise UserError("only one of source and target is given", remedy=remedy)
        annotations = list_of(annotations, Pair, "annotations")
        pairs = [p for p in annotations if p.alignment and not (p.rejected or p.disputed)]
        rewrites = list_of(rewrites, Sequence, "rewrites")
        rewrites = parse_record(rewrites, list[tuple[str, str]], "rewrites")
        trainer = cls(pairs, (), (), Rewrites(rewrites), settings, from_scratch)
        if has_articles:
            rejected = [pair for pair in annotations if pair.rejected]
            trainer = trainer._with_articles(sources, targets, rejected)
        if not trainer.has_links and not trainer.known:
            remedy = "Give filled sheets or reviews, or --known-pairs with their articles."
            raise UserError("the annotations hold no links", remedy=remedy)
        return trainer

    @property
    def base(self) -> Model:
        """Return the model that training starts from."""
        return load_model(self.settings.model)

    @property
    def has_links(self) -> bool:
        """Tell whether there are links to fit the linker on."""
        return any(pair.links for pair in self.pairs)

    def subset(self, keep: Callable[[Pair], bool]) -> "Trainer":
        """Return a trainer with only the pairs that `keep` accepts, and their trials."""
        pairs, known = list(filter(keep, self.pairs)), list(filter(keep, self.known))
        trials = [t for t in self.trials if keep(t.pair) and keep(t.second_source or t.pair)]
        return replace(self, pairs=pairs, known=known, trials=trials)

    def fit(self, about: str = "") -> Model:
        """Return the fitted model. `about` is a description or credit to store in it."""
        model = self.base
        with threadpool_limits(1):  # On matrices this small, more threads only wait for each other.
            if self.has_links:
                model = fit_linker(model, self.pairs, self.known, self.rewrites, self.from_scratch)
            if self.trials:
                model = fit_pairing(model, self.trials, self.from_scratch)
        counts = {"annotated": len(self.pairs), "known": len(self.known)}
        fitted = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        origin = "" if self.from_scratch else f"Adapted from: {self.base.about}"
        about = " ".join(filter(None, [f"Fitted on {fitted} pairs.", about, origin]))
        return replace(model, about=about)

    def _with_articles(
        self, sources: ArticleInput, targets: ArticleInput, rejected: Sequence[Pair]
    ) -> "Trainer":
        """Return the trainer with the known pairs and the trials that these articles give."""
        with indexed(sources, targets, self.settings, cores=None) as sides:
            check_collections(*sides, self.settings)
            given = KnownPairs.find(*sides, self.settings)
            refused = {(pair.source.id, pair.target.id) for pair in rejected}
            known = [p for p in given.pairs() if (p.source.id, p.target.id) not in refused]
            trials = build_trials([*rejected, *self.pairs, *known], sides, self.settings)
        if not trials:
            lines = ["no annotated or known target is among the articles", *given.notes()]
            remedy = "Give the --source and --target that the pairs came from."
            raise UserError("\n".join(lines), remedy=remedy)
        return replace(self, known=known, trials=trials, notes=given.notes())
