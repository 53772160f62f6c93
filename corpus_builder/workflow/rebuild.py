"""Keep the output folder true to one run: it never shows old results beside new ones."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from corpus_builder.files.atomic import PARTIAL
from corpus_builder.files.run_folder import RECORD, WORK
from corpus_builder.settings import METHODS
from corpus_builder.workflow.folder import check_replaceable
from corpus_builder.workflow.marker import Marker
from corpus_builder.workflow.plan import REPORT, SIMPLIFIER, Plan


class Rebuild:
    """Sets outdated results aside while the jobs run. Names are relative to the folder."""

    def __init__(self, plan: Plan, marker: Marker) -> None:
        self._plan, self._out = plan, plan.config.out
        self._aside = self._out / WORK / "earlier"
        self._earlier = self._marker = marker
        self._outdated: list[str] = []

    def start(self, outputs: Iterable[str]) -> None:
        """`outputs` are those of the jobs that will run."""
        config, earlier = self._plan.config, self._earlier
        coming = {name for name in outputs if not name.startswith(WORK)}
        self._marker = replace(earlier, files=sorted({*earlier.files, *coming}))
        if coming - {SIMPLIFIER}:
            unplanned = {*earlier.files} - {*self._plan.outputs()}
            # The record and the report show that a run is complete, so they go first.
            self._outdated = [RECORD, REPORT]
            self._outdated += sorted((coming | unplanned) - {RECORD, REPORT, SIMPLIFIER})
            self._marker = replace(
                self._marker,
                holds_real_corpus=not config.is_example,
                corrected_by=list(map(str, self._plan.annotation_files["annotations"])),
            )
        check_replaceable(config, earlier, {*coming, *self._outdated}, "results")
        self._remove_what_kills_left()
        self._marker.write(self._out)
        for name in self._outdated:
            _move(self._out / name, self._aside / name)

    def succeed(self) -> None:
        self._remove_unused_work()
        self._finish(self._marker)

    def fail(self) -> None:
        """The earlier run stands, unless this one has shown that there are no pairs."""
        folders = [self._out / method for method in self._plan.config.methods]
        if all(_is_empty(folder / "pairs.jsonl") for folder in folders):
            for folder in folders:
                (folder / "corpus.jsonl").unlink(missing_ok=True)
        elif (self._aside / RECORD).exists():
            self._restore()
            return
        self._finish(replace(self._marker, corrected_by=self._earlier.corrected_by))

    def _restore(self) -> None:
        restorations = self._earlier.restorations + 1
        marker = replace(self._earlier, files=self._marker.files, restorations=restorations)
        marker.write(self._out)
        for name in self._outdated:
            (self._out / name).unlink(missing_ok=True)
        for name in reversed(self._outdated):
            _move(self._aside / name, self._out / name)
        self._finish(marker)

    def _finish(self, marker: Marker) -> None:
        shutil.rmtree(self._aside, ignore_errors=True)
        for method in METHODS:
            with suppress(OSError):  # It is not empty.
                (self._out / method).rmdir()
        files = [name for name in marker.files if (self._out / name).exists()]
        replace(marker, files=files).write(self._out)

    def _remove_unused_work(self) -> None:
        plan = self._plan
        used = {*plan.all_indexes(), *plan.manifests(), *plan.checks()}
        used |= {part for method in METHODS for part in plan.candidate_parts(method)}
        for pattern in "index/*", "shards/*", "candidates/*", "staged/*.jsonl", "*.jsonl":
            for path in (self._out / WORK).glob(pattern):
                if path.relative_to(self._out).as_posix() not in used:
                    path.unlink()
                    if path.parent.name == "index":
                        (self._out / "logs" / f"tokenise-{path.name}.log").unlink(missing_ok=True)

    def _remove_what_kills_left(self) -> None:
        shutil.rmtree(self._aside, ignore_errors=True)
        for folder in "summaries", *METHODS, WORK, f"{WORK}/*", ".":
            for partial in self._out.glob(f"{folder}/{PARTIAL}????????"):
                shutil.rmtree(partial, ignore_errors=True)


def _move(file: Path, destination: Path) -> None:
    if file.exists():
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(file, destination)


def _is_empty(file: Path) -> bool:
    return file.exists() and not file.stat().st_size
