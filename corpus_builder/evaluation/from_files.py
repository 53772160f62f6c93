"""Everything that the `evaluate` command measures, from the files that it is given."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from corpus_builder.annotations.decisions import accepted
from corpus_builder.annotations.reading import load_annotations
from corpus_builder.articles.paired import is_known_pairs_table, read_known_pairs
from corpus_builder.errors import UserError, placed_at
from corpus_builder.evaluation import disagreements, plans, systems
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.result_table import Cell, text_table
from corpus_builder.files.pairs import read_pairs, stream_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair
from corpus_builder.refined.model import load_model
from corpus_builder.settings import Method, Settings, parse_methods

_Section = tuple[dict[str, Any], str]
"""A part of the result: its keys in the JSON, and its text."""


@dataclass(frozen=True)
class FileEvaluation:
    """The arguments of the `evaluate` command, which docs/evaluation.md describes."""

    annotations: Sequence[Path]
    methods: Sequence[str]
    predicted: Sequence[Path]
    fill_with: Method | None
    against: Path | None
    between: tuple[str, str] | None
    known_pairs: Path | None
    disagreements: bool
    mistakes: bool
    settings: Settings
    read_annotations: Callable[[Sequence[Path], Settings], list[Pair]]
    """Reads annotations, and may tell the user what was passed over."""

    def measure(self) -> tuple[dict[str, Any], str]:
        """Return the result as JSON and as text."""
        paths = self.annotations
        if self.predicted and not self.known_pairs and paths and is_known_pairs_table(paths[0]):
            return replace(self, known_pairs=paths[0], annotations=paths[1:]).measure()
        if not (paths or self.known_pairs):
            remedy = "Give ANNOTATIONS or --known-pairs."
            raise UserError("nothing to measure against", remedy=remedy)
        if self.known_pairs and not self.predicted:
            raise UserError("no pairs to score", self.known_pairs, "Give a corpus as --predicted.")

        annotated, second = self._annotators()
        sections = list(self._label_sections(annotated, second)) if paths else []
        if self.known_pairs:
            sections.append(self._article_pairs(self.known_pairs))
        if self.mistakes:
            found = disagreements.likely_mistakes(accepted(annotated), self.settings)
            heading = f"Likely annotation mistakes: {len(found):,}"
            text = "\n\n".join([heading, *map(disagreements.format_mistake, found)])
            sections.append(({"mistakes": found}, text))
        record = {key: value for part, _ in sections for key, value in part.items()}
        return record, "\n\n".join(text for _, text in sections)

    def _annotators(self) -> tuple[list[Pair], dict[str, list[Pair]]]:
        """Return the annotations and, by name, those of a second annotator if one is given."""
        paths, settings, against = self.annotations, self.settings, self.against
        if self.between and against:
            raise UserError("both --between and --against are given", remedy="Give one of them.")
        if self.between:
            first, second = (load_annotations(paths, settings, name)[0] for name in self.between)
            return first, {self.between[1]: second}
        first = self.read_annotations(paths, settings)
        return first, {str(against): self.read_annotations([against], settings)} if against else {}

    def _label_sections(
        self, annotations: list[Pair], second: dict[str, list[Pair]]
    ) -> Iterator[_Section]:
        """Yield the scores of a planner, or else of the systems and the second annotator."""
        annotated = accepted(annotations)
        if not (annotated or self.fill_with or (second and annotations)):
            remedy = "Give a review file, or a sheet in which 判定 is set or links are changed."
            raise UserError("no annotated links", self.annotations[0], remedy)
        if any(plans.holds_plans(path, self.settings) for path in self.predicted):
            yield self._plan_scores(annotations)
            return
        compared, listed, verdicts = self._systems(annotated), [], dict[str, Any]()
        for name, decided in second.items():
            compared[name] = systems.annotator_system(annotated, decided)
            verdicts, differing = disagreements.compare_verdicts(annotations, decided)
            listed += [{"system": name, **record} for record in differing]
        may_be_empty = bool(self.fill_with or verdicts.get("pairs"))
        comparison = systems.compare_systems(annotations, compared, may_be_empty)
        yield comparison.to_record(), str(comparison)
        if verdicts:
            yield {"verdicts": verdicts}, _verdict_table(verdicts)
        if self.disagreements:
            for name, labelled in comparison.systems.items():
                found = disagreements.list_disagreements(comparison.annotated, labelled)
                listed += [{"system": name, **record} for record in found]
            heading = f"Disagreements: {len(listed):,}"
            text = "\n\n".join([heading, *map(disagreements.format_disagreement, listed)])
            yield {"disagreements": listed}, text

    def _systems(self, annotated: list[Pair]) -> dict[str, systems.System]:
        """Return the labels of each method and corpus. With nothing else, `paper` is scored."""
        found = {}
        if self.methods or not (self.predicted or self.against or self.between):
            for method in parse_methods(self.methods or "paper"):
                found[str(method)] = systems.method_system(annotated, method, self.settings, None)
        for path in self.predicted:
            settings = self.settings if self.fill_with else self._made_with(path)
            with placed_at(path):
                corpus = stream_pairs(path, self.settings)
                system = systems.corpus_system(annotated, corpus, settings, self.fill_with)
            found[str(path)] = system
        return found

    def _plan_scores(self, annotations: list[Pair]) -> _Section:
        path, *others = self.predicted
        comparing = others or self.methods or self.fill_with or self.against or self.between
        if comparing or self.disagreements:
            remedy = "Give it as the only --predicted, with nothing else to compare or list."
            raise UserError("a planner's operations have no links to compare", remedy=remedy)
        with placed_at(path):
            scores = plans.score_plans(annotations, plans.read_plans(path, self.settings))
        return scores.to_record(), str(scores)

    def _article_pairs(self, table: Path) -> _Section:
        """Score each corpus's article pairs against the table of known ones.

        Training pairs and annotated pairs are counted but not left out. Only found pairs can be
        recognised as such, so leaving them out would skew recall.
        """
        known, records, texts = read_known_pairs(table, self.settings), {}, []
        for path in self.predicted:
            found = read_pairs(path, self.settings)
            with placed_at(path):
                scores = score_article_pairs(known, found)
            seen, corrected = 0, sum(pair.corrected for pair in found)
            if refined := [pair for pair in found if pair.probability is not None]:
                seen = sum(map(load_model(self._made_with(path).model).was_trained_on, refined))
            records[str(path)] = scores.to_record() | {"in_training": seen, "corrected": corrected}
            lines = [str(path)] if len(self.predicted) > 1 else []
            lines.append(str(scores))
            if seen:
                lines.append(f"The model was trained on {seen:,} of the pairs, so this is no test.")
            if corrected:
                lines.append(f"{corrected:,} pairs are annotated; score pairs.jsonl instead.")
            texts.append("\n".join(lines))
        record = records if len(records) > 1 else records.popitem()[1]
        return {"article_pairs": record}, "\n\n".join(texts)

    def _made_with(self, corpus: Path) -> Settings:
        """Return the settings with the model of the corpus's run, unless they name a model."""
        run = None if self.settings.model else RunFolder.of_corpus(corpus)
        return replace(self.settings, model=run.settings("model").model) if run else self.settings


def _verdict_table(verdicts: dict[str, Any]) -> str:
    rows = [(key.replace("_", " ").capitalize(), Cell(value)) for key, value in verdicts.items()]
    return text_table([("Accepting and rejecting", ""), *rows])
