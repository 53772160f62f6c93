"""Keep the output folder true to one run: it never shows old results beside new ones."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from corpus_builder.files.atomic import PARTIAL
from corpus_builder.files.run_folder import RECORD, WORK
from corpus_builder.settings import METHODS
from corpus_builder.workflow.folder import check_replaceable
from corpus_builder.workflow.marker import Marker
from corpus_builder.workflow.plan import REPORT, SIMPLIFIER, Plan

_SIGNS_OF_COMPLETION = (RECORD, REPORT)


class Rebuild:
    """Wraps the jobs that Snakemake has decided to run. Names are relative to the folder."""

    def __init__(self, plan: Plan, marker: Marker) -> None:
        self._plan, self._out, self._earlier = plan, plan.config.out, marker
        self._marker = marker
        self._outdated: dict[str, int] = {}
        """When each file that this run makes out of date was written."""
        self._watched: set[str] = set()
        """The files that show whether a job has touched the results."""
        self._at_start: dict[str, int] = {}

    def start(self, outputs: Iterable[str]) -> None:
        """`outputs` are those of the jobs that will run."""
        self._remove_partial_files()
        coming = {name for name in outputs if not name.startswith(WORK)}
        self._marker = replace(self._earlier, files=sorted({*self._earlier.files, *coming}))
        if coming - {SIMPLIFIER}:
            unplanned = {*self._earlier.files} - {*self._plan.outputs()}
            outdated = {*coming, *unplanned, *_SIGNS_OF_COMPLETION}
            self._outdated = self._times(outdated - {SIMPLIFIER})
            self._marker = self._with_this_run(self._marker)
        check_replaceable(self._plan.config, self._earlier, {*coming, *self._outdated}, "results")
        # The report's job is known by its log, since its outputs are about to be moved.
        self._watched = {*coming, "logs/report.log"} - {*_SIGNS_OF_COMPLETION}
        self._at_start = self._times(self._watched)
        replace(self._marker, kills=self._earlier.kills + 1).write(self._out)
        # Even a kill then leaves no report that describes other files than those beside it.
        for name in self._set_aside():
            (self._out / name).replace(self._out / WORK / name)

    def succeed(self) -> None:
        self._remove_unused_work()
        self._remove_outdated()

    def fail(self) -> None:
        """If faulty input stopped the run before it changed any result, the earlier run stands."""
        if self._times(self._watched) == self._at_start:
            for name in self._set_aside():
                (self._out / WORK / name).replace(self._out / name)
            replace(self._earlier, files=self._marker.files).write(self._out)
            return
        self._remove_outdated()
        for corpus in (self._out / method / "corpus.jsonl" for method in self._plan.config.methods):
            if corpus.exists() and not corpus.stat().st_size:
                corpus.unlink()

    def _with_this_run(self, marker: Marker) -> Marker:
        corrected_by = list(map(str, self._plan.annotation_files["annotations"]))
        real = not self._plan.config.is_example
        return replace(marker, holds_real_corpus=real, corrected_by=corrected_by)

    def _set_aside(self) -> list[str]:
        return [name for name in _SIGNS_OF_COMPLETION if name in self._outdated]

    def _times(self, names: Iterable[str]) -> dict[str, int]:
        paths = {name: self._out / name for name in names}
        return {name: path.stat().st_mtime_ns for name, path in paths.items() if path.exists()}

    def _remove_outdated(self) -> None:
        for name, _ in self._times(self._outdated).items() & self._outdated.items():
            (self._out / name).unlink()
        for method in METHODS:
            with suppress(OSError):  # It is not empty.
                (self._out / method).rmdir()
        replace(self._marker, files=sorted(self._times(self._marker.files))).write(self._out)

    def _remove_unused_work(self) -> None:
        plan = self._plan
        used = {*plan.all_indexes(), *plan.manifests(), *plan.checks()}
        used |= {part for method in METHODS for part in plan.candidate_parts(method)}
        for pattern in "index/*", "shards/*", "candidates/*", "*.jsonl", *_SIGNS_OF_COMPLETION:
            for path in (self._out / WORK).glob(pattern):
                if path.relative_to(self._out).as_posix() not in used:
                    path.unlink()
                    if path.parent.name == "index":
                        (self._out / "logs" / f"tokenise-{path.name}.log").unlink(missing_ok=True)

    def _remove_partial_files(self) -> None:
        """What killed jobs were writing."""
        for folder in "summaries", *METHODS, WORK, f"{WORK}/*", ".":
            for partial in self._out.glob(f"{folder}/{PARTIAL}????????"):
                shutil.rmtree(partial, ignore_errors=True)
