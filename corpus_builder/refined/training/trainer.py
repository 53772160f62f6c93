"""From annotations and known pairs to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from corpus_builder.errors import UserError
from corpus_builder.pairing.indexing import ArticleInput
from corpus_builder.pairing.known import KnownPairs
from corpus_builder.pairing.search import check_collections, indexed
from corpus_builder.records import Pair
from corpus_builder.refined.model import Model, load_model
from corpus_builder.refined.training.articles import fit_pairing
from corpus_builder.refined.training.conditions import build_trials
from corpus_builder.refined.training.links import fit_linker
from corpus_builder.refined.training.rewrites import Rewrites
from corpus_builder.refined.training.trials import Trial
from corpus_builder.settings import DEFAULTS, Settings


@dataclass(frozen=True)
class Trainer:
    """What a model is fitted on. Parts that there is no data for are taken from the base model."""

    pairs: Sequence[Pair]
    """Annotated with their links."""
    known: Sequence[Pair]
    """Known to belong together."""
    trials: Sequence[Trial]
    rewrites: Rewrites
    settings: Settings
    from_scratch: bool
    notes: Sequence[str] = ()
    """What became of the known pairs."""

    @classmethod
    def prepare(
        cls,
        annotations: Sequence[Pair] = (),
        settings: Settings = DEFAULTS,
        sources: ArticleInput = (),
        targets: ArticleInput = (),
        rewrites: Sequence[tuple[str, str]] = (),
        from_scratch: bool = False,
    ) -> "Trainer":
        """Known pairs come from `settings.known_pairs` and the targets' `source_id` column."""
        if bool(sources) != bool(targets):
            raise UserError(
                "only one of source and target is given", remedy="Give both or neither."
            )
        pairs = [p for p in annotations if p.alignment and not (p.rejected or p.disputed)]
        trainer = cls(pairs, (), (), Rewrites.prepare(rewrites), settings, from_scratch)
        if sources:
            rejected = [pair for pair in annotations if pair.rejected]
            trainer = trainer._with_articles(sources, targets, rejected)
        if not trainer.has_links and not trainer.known:
            raise UserError(
                "the annotations hold no links",
                remedy="Give filled sheets or reviews, or --known-pairs with their articles.",
            )
        return trainer

    @property
    def base(self) -> Model:
        return load_model(self.settings.model)

    @property
    def has_links(self) -> bool:
        return any(pair.links for pair in self.pairs)

    def on(self, keep: Callable[[Pair], bool]) -> "Trainer":
        """The same, with some of the annotated and known pairs."""
        return replace(
            self,
            pairs=list(filter(keep, self.pairs)),
            known=list(filter(keep, self.known)),
            trials=[t for t in self.trials if keep(t.pair) and keep(t.lender or t.pair)],
        )

    def fit(self, about: str = "") -> Model:
        model = self.base
        if self.has_links:
            model = fit_linker(model, self.pairs, self.known, self.rewrites, self.from_scratch)
        if self.trials:
            model = fit_pairing(model, self.trials, self.from_scratch)
        counts = {"annotated": len(self.pairs), "known": len(self.known)}
        fitted = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
        origin = "" if self.from_scratch else f"Adapted from: {self.base.about}"
        return replace(
            model, about=" ".join(filter(None, [f"Fitted on {fitted} pairs.", about, origin]))
        )

    def _with_articles(
        self, sources: ArticleInput, targets: ArticleInput, rejected: Sequence[Pair]
    ) -> "Trainer":
        with indexed(sources, targets, self.settings, cores=None) as sides:
            check_collections(*sides, self.settings)
            given = KnownPairs.find(*sides, self.settings)
            refused = {(pair.source.id, pair.target.id) for pair in rejected}
            known = [p for p in given.pairs() if (p.source.id, p.target.id) not in refused]
            trials = build_trials([*rejected, *self.pairs, *known], *sides, self.settings)
        if not trials:
            raise UserError(
                "\n".join(["no annotated or known target is among the articles", *given.notes()]),
                remedy="Give the --source and --target that the pairs came from.",
            )
        return replace(self, known=known, trials=trials, notes=given.notes())
