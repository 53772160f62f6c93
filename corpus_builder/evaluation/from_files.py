"""Everything that the `evaluate` command measures, from the files that it is given."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

from corpus_builder.annotations.corrections import match_decisions
from corpus_builder.annotations.decisions import accepted, labelling_method
from corpus_builder.annotations.reading import load_annotations, read_annotations
from corpus_builder.annotations.sampling import ids_in_training
from corpus_builder.articles.paired import is_known_pairs_table, read_known_pairs
from corpus_builder.errors import UserError, placed_at
from corpus_builder.evaluation import comparing, disagreements, plans
from corpus_builder.evaluation.article_pairs import score_article_pairs
from corpus_builder.evaluation.quality import corpus_quality
from corpus_builder.files.corpus import Corpus
from corpus_builder.files.folders import is_release
from corpus_builder.files.formats import JSON_LINES_SUFFIXES
from corpus_builder.files.pairs import read_pairs
from corpus_builder.files.run_folder import RunFolder
from corpus_builder.records import Pair
from corpus_builder.settings import METHODS, Method, Settings, parse_methods

_Section = tuple[dict[str, Any], str]
"""A part of the result: its keys in the JSON, and its text."""
_Sections = Iterator[_Section]


@dataclass
class FileEvaluation:
    """The arguments of the `evaluate` command, which docs/evaluation.md describes."""

    open_corpus: Callable[[Path, Method | None], Corpus]
    open_annotations: Callable[[Sequence[Path], Settings], list[Pair]]
    """Both may tell the user what they chose or passed over."""
    annotations: list[Path]
    predicted: Sequence[Path]
    methods: Sequence[Method]
    fill_with: Method | None
    against: Path | None
    between: tuple[str, str] | None
    known_pairs: Path | None
    disagreements: bool
    mistakes: bool
    settings: Settings

    def __post_init__(self) -> None:
        """Tell the runs, a release and a table of known pairs from the other annotations.

        `corpora` are all that are scored. `projects` are those that stood among the annotations:
        the runs, whose corpora `methods` then chooses, or else a release that is given alone.
        """
        runs = list(filter(RunFolder.is_at, self.annotations))
        self.annotations = paths = [path for path in self.annotations if path not in runs]
        methods = parse_methods(self.methods) if self.methods else ()
        self.methods = () if runs else methods
        self.projects = [self.open_corpus(run, name) for run in runs for name in methods or [None]]
        if not (runs or self.predicted or methods or self.against or self.between):
            self.projects = [Corpus.open(path) for path in paths if is_release(path)]
            self.methods = () if self.projects else METHODS[:1]
        self.corpora = self.projects + [self.open_corpus(path, None) for path in self.predicted]
        if self.corpora and not self.known_pairs and paths and is_known_pairs_table(paths[0]):
            self.known_pairs = self.annotations.pop(0)
        self._pairs = cache(partial(read_pairs, settings=self.settings))

    def measure(self) -> _Section:
        """Return the result as JSON and as text."""
        if not self.corpora and (self.known_pairs or not self.annotations):
            remedy = "Give a run's folder, ANNOTATIONS, or a corpus as --predicted."
            raise UserError("no pairs to score", remedy=remedy)
        sections = list(self._sections(*self._annotators()))
        record = {key: value for part, _ in sections for key, value in part.items()}
        return record, "\n\n".join(text for _, text in sections if text)

    def _annotators(self) -> tuple[list[Pair], dict[str, list[Pair]]]:
        """Return the annotations and, by name, those of a second annotator if one is given.

        Without any, they are a run's own, less the outdated ones, or else its reference.
        """
        settings, against = self.settings, self.against
        corpus = self.corpora[0] if not self.annotations else None
        paths = corpus.annotations if corpus else self.annotations
        if self.between and against:
            raise UserError("both --between and --against are given", remedy="Give one of them.")
        if self.between:
            first, second = (load_annotations(paths, settings, name)[0] for name in self.between)
            return first, {self.between[1]: second}
        first = self.open_annotations(paths, settings)
        if corpus and first:
            first = match_decisions(self._pairs(corpus.path), first).up_to_date(first)
        elif corpus and corpus.run:
            first = self.open_annotations(corpus.run.inputs("reference"), settings)
        return first, {str(against): self.open_annotations([against], settings)} if against else {}

    def _sections(self, annotations: list[Pair], second: dict[str, list[Pair]]) -> _Sections:
        """Yield each part of the result that the arguments ask for."""
        if any(plans.holds_plans(path, self.settings) for path in self.predicted if path.is_file()):
            yield from self._plan_scores(annotations)
        elif self.annotations or not self.known_pairs:
            yield from self._agreement(annotations, second)
            yield self._of_each_corpus(partial(self._quality, annotations))
        if self.known_pairs:
            known = read_known_pairs(self.known_pairs, self.settings)
            yield self._of_each_corpus(partial(self._article_pairs, known))
        if self.mistakes:
            found = disagreements.likely_mistakes(accepted(annotations), self.settings)
            yield {"mistakes": found}, disagreements.format_mistakes(found)

    def _agreement(self, annotations: list[Pair], second: dict[str, list[Pair]]) -> _Sections:
        """Yield how well each method, corpus and second annotator agrees with the annotations."""
        annotated = accepted(annotations)
        has_verdicts = annotations and (second or self.predicted)
        if self.annotations and not (annotated or has_verdicts or self.fill_with or self.projects):
            remedy = "Give a review file, or a sheet in which 判定 is set or links are changed."
            raise UserError("no annotated links", self.annotations[0], remedy)
        systems, listed, verdicts = self._systems(annotated), [], dict[str, Any]()
        for name, decided in second.items():
            systems[name] = comparing.annotator_labels(annotated, decided)
            verdicts, differing = disagreements.compare_verdicts(annotations, decided)
            listed += [{"system": name, **record} for record in differing]
        comparison = comparing.compare(annotations, systems)
        in_training = any(system.in_training for system in systems.values())
        if annotated and not (comparison.annotated or in_training or verdicts.get("pairs")):
            problem = "none of the annotated pairs has labels to compare with"
            raise UserError(problem, remedy="Give files that hold the same pairs, or use --method.")
        yield comparison.to_record(), str(comparison)
        if verdicts:
            yield {"verdicts": verdicts}, disagreements.format_verdicts(verdicts)
        if self.disagreements:
            for name, labelled in comparison.systems.items():
                found = disagreements.list_disagreements(comparison.annotated, labelled)
                listed += [{"system": name, **record} for record in found]
            yield {"disagreements": listed}, disagreements.format_disagreements(listed)

    def _systems(self, annotated: list[Pair]) -> dict[str, comparing.Labels]:
        """Return the labels of each method and corpus."""
        labels = partial(comparing.system_labels, annotated, cores=None)
        systems = {str(method): labels([], method, self.settings) for method in self.methods}
        for corpus in self.corpora:
            pairs, fill_with = self._pairs(corpus.path), self.fill_with
            if corpus.splits:  # A release does not hold the automatic links of its decided pairs.
                pairs = [pair for pair in pairs if pair.outcome.status != "accepted"]
            if corpus in self.projects:
                refined = "refined" in map(labelling_method, pairs)
                fill_with = corpus.method or ("refined" if refined else "paper")
            settings = corpus.with_run_settings(self.settings)
            with placed_at(corpus.path):
                systems[str(corpus.path)] = labels(pairs, fill_with, settings)
        return systems

    def _plan_scores(self, annotations: list[Pair]) -> _Sections:
        """Score a planner on the annotations, and again with any automatic labels beside them."""
        planner, *others = self.predicted
        compared = others or self.methods or self.fill_with or self.against or self.between
        if compared or self.disagreements or self.known_pairs:
            remedy = "Give it as the only --predicted, with nothing else to compare or list."
            raise UserError("a planner's operations have no links to compare", remedy=remedy)
        files = [p for p in self.annotations if p.suffix in JSON_LINES_SUFFIXES or is_release(p)]
        pairs = chain.from_iterable(map(self._pairs, files + [run.path for run in self.projects]))
        decided = {pair.id for pair in annotations}
        automatic = [pair for pair in pairs if plans.is_automatic(pair) and pair.id not in decided]
        with placed_at(planner):
            planned = plans.read_plans(planner, self.settings)
            scores = plans.score_plans(annotations + automatic, planned)
        record = scores.to_record()
        if 0 < scores.measured_on["automatic"] < record["pairs"]:
            checked = plans.score_plans(annotations, planned)
            yield checked.to_record(), str(checked)
            record = {"with_automatic": record}
        yield record, str(scores)

    def _of_each_corpus(self, measure: Callable[[Corpus], _Section]) -> _Section:
        """Return one corpus's section. With several, each key holds their values by name."""
        sections = {str(corpus.path): measure(corpus) for corpus in self.corpora}
        if len(sections) == 1:
            return sections.popitem()[1]
        by_key = defaultdict[str, dict[str, Any]](dict)
        for name, (record, _) in sections.items():
            for key, value in record.items():
                by_key[key][name] = value
        return by_key, "\n\n".join(f"{name}\n{text}" for name, (_, text) in sections.items())

    def _quality(self, annotations: list[Pair], corpus: Corpus) -> _Section:
        """Measure a corpus. Its run, if any, still has the pairs that corrections have removed."""
        automatic = None
        if (run := corpus.run) and corpus.method:
            file = run.automatic(corpus.method)
            automatic = read_pairs(file) if file else None
            for paths in corpus.annotations, filter(Path.exists, run.inputs("reference")):
                annotations = annotations + read_annotations(list(paths), self.settings)
        settings = corpus.with_run_settings(self.settings)
        quality = corpus_quality(self._pairs(corpus.path), annotations, settings, automatic)
        return quality.to_record(), str(quality)

    def _article_pairs(self, known: dict[str, str], corpus: Corpus) -> _Section:
        """Score a corpus's article pairs against the known ones."""
        found = self._pairs(corpus.path)
        seen = ids_in_training(found, corpus.with_run_settings(self.settings))
        with placed_at(corpus.path):
            scores = replace(score_article_pairs(known, found), in_training=len(seen))
        return {"article_pairs": scores.to_record()}, str(scores)
