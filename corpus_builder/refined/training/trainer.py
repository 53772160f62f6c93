"""From annotations to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from corpus_builder.errors import UserError
from corpus_builder.pairing.search import ArticleInput
from corpus_builder.records import Pair
from corpus_builder.refined.model.file import Model, load_model
from corpus_builder.refined.model.lexicon import Lexicon
from corpus_builder.refined.training.articles import Trial, build_trials, fit_articles
from corpus_builder.refined.training.lexicon import learn_lexicon
from corpus_builder.refined.training.links import fit_links
from corpus_builder.refined.training.variations import assembled
from corpus_builder.settings import DEFAULTS, Settings


@dataclass(frozen=True)
class Trainer:
    """What a model is fitted on. Parts that there is no data for are taken from the base model."""

    pairs: Sequence[Pair]
    trials: Sequence[Trial]
    lexicon: Lexicon
    assembled: Sequence[Pair]
    """Made-up documents, which are fitted on but never scored."""
    settings: Settings
    from_scratch: bool

    @classmethod
    def prepare(
        cls,
        annotations: Sequence[Pair],
        settings: Settings = DEFAULTS,
        sources: ArticleInput = (),
        targets: ArticleInput = (),
        rewrites: Sequence[tuple[str, str]] = (),
        from_scratch: bool = False,
    ) -> "Trainer":
        if bool(sources) != bool(targets):
            raise UserError(
                "only one of source and target is given", remedy="Give both or neither."
            )
        pairs = [pair for pair in annotations if not pair.rejected]
        if not any(pair.links for pair in pairs):
            raise UserError(
                "the annotations hold no links", remedy="Give filled sheets or reviews."
            )
        trials = build_trials(annotations, sources, targets, settings) if sources else []
        lexicon = learn_lexicon(rewrites) if rewrites else load_model(settings.model).lexicon
        return cls(pairs, trials, lexicon, assembled(rewrites, count=120), settings, from_scratch)

    @property
    def base(self) -> Model:
        return load_model(self.settings.model)

    def on(self, keep: Callable[[Pair], bool]) -> "Trainer":
        """The same, with some of the annotations."""
        trials = [trial for trial in self.trials if keep(trial.annotation)]
        return replace(self, pairs=list(filter(keep, self.pairs)), trials=trials)

    def fit(self, about: str = "") -> Model:
        start = None if self.from_scratch else self.base
        links = fit_links(
            [*self.pairs, *self.assembled], self.lexicon, start.links if start else None
        )
        if self.trials:
            articles = fit_articles(self.trials, start.articles if start else None)
        else:
            articles = self.base.articles
        fitted = f"Fitted on {len(self.pairs):,} annotated pairs."
        origin = f"Adapted from: {start.about}" if start else ""
        return Model(articles, links, self.lexicon, " ".join(filter(None, [fitted, about, origin])))
