"""The jobs that a configuration needs: their files, and the arguments of their commands."""

import json
from functools import cached_property
from pathlib import Path

from corpus_builder.articles.shards import SHARD_BYTES, Shard, plan_shards
from corpus_builder.files.folders import fingerprint
from corpus_builder.files.run_folder import RECORD, WORK
from corpus_builder.settings import TOKENISE_SETTINGS, Method
from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.provenance import (
    digest,
    input_digest,
    run_record,
    setting_digest,
    software_digest,
)

SIDES = ("source", "target")
REPORT = "report.html"
SIMPLIFIER = "simplifier"
_STAGE = f"{WORK}/staged"


class Plan:
    """Paths are relative to the output folder."""

    def __init__(self, config: WorkflowConfig) -> None:
        self.config = config
        self.annotation_files = {
            kind: _annotation_files(getattr(config, kind))
            for kind in ("annotations", "measured_on")
        }
        self.shards: dict[str, Shard] = {}
        self.indexes: dict[str, list[str]] = {side: [] for side in SIDES}
        version = self.version(*TOKENISE_SETTINGS), self.options(*TOKENISE_SETTINGS)
        for side in () if config.already_paired else SIDES:
            for shard in plan_shards(getattr(config, side)):
                name = f"{side}-{digest((shard.identity, version))}"
                self.shards[name] = shard
                self.indexes[side].append(f"{WORK}/index/{name}")
        self.parts = max(1, round(sum(s.size for s in self.shards.values()) / SHARD_BYTES))

    def options(self, *settings: str) -> list[str]:
        return self.config.settings.as_options(*settings)

    def version(self, *settings: str) -> list[str]:
        """Changes with the software, and with the content of the files that these settings name."""
        paths = self.config.setting_paths
        return [software_digest(), *(setting_digest(paths[n]) for n in settings if n in paths)]

    def annotations_digest(self, kind: str) -> str:
        return digest(list(map(fingerprint, self.annotation_files[kind])))

    def paired_arguments(self) -> list[str]:
        names = "pairs", *SIDES
        return [f"--{name}={path}" for name in names for path in getattr(self.config, name)]

    @cached_property
    def paired_digests(self) -> list[str]:
        return list(map(input_digest, [self.config.pairs, self.config.source, self.config.target]))

    def index_arguments(self) -> list[str]:
        return [f"--{side}={path}" for side in SIDES for path in self.indexes[side]]

    def all_indexes(self) -> list[str]:
        return [path for side in SIDES for path in self.indexes[side]]

    def manifests(self) -> dict[str, str]:
        """Each shard's list of files, which may be too long for a command line."""
        shards = self.shards.items()
        return {f"{WORK}/shards/{name}": json.dumps(shard.to_record()) for name, shard in shards}

    def candidate_parts(self, method: str) -> list[str]:
        parts = range(1, self.parts + 1) if self.shards else ()
        return [f"{WORK}/candidates/{method}-{part}-of-{self.parts}.jsonl" for part in parts]

    def loaded(self) -> list[str]:
        """The summaries of the two sides, as their job writes them."""
        return [] if self.config.pairs else [f"{_STAGE}/{side}.json" for side in SIDES]

    def checks(self) -> list[str]:
        """The files that exist once all input has been found sound."""
        paired = [f"{_STAGE}/pairs.jsonl"] if self.config.already_paired else []
        return [*self.loaded(), *paired, *(f"{WORK}/{kind}.jsonl" for kind in self._gathered())]

    def staged(self) -> dict[str, list[str]]:
        """The results that are copies of intermediate files, each with its parts."""
        names = [*(() if self.config.pairs else SIDES), *self._gathered()]
        staged = {f"summaries/{name}.json": [f"{_STAGE}/{name}.json"] for name in names}
        for method in self.config.methods:
            if self.config.already_paired:
                staged[f"{method}/pairs.jsonl"] = [f"{_STAGE}/pairs.jsonl"]
                staged[f"summaries/{method}-pairs.json"] = [f"{_STAGE}/pairs.json"]
            else:
                staged[f"{method}/candidates.jsonl"] = self.candidate_parts(method)
        return staged

    def record(self) -> str:
        return json.dumps(run_record(self.config), ensure_ascii=False)

    def results(self) -> list[str]:
        """Every file that users see, apart from the record, the report and the logs."""
        made = (name for method in self.config.methods for name in self._results_of(method))
        return sorted({*self.staged(), *made})

    def outputs(self) -> list[str]:
        return [*self.results(), RECORD, REPORT]

    def _results_of(self, method: Method) -> list[str]:
        files, stages = ["pairs.jsonl", "corpus.jsonl"], ["pairs", "labels"]
        if method == "paper":
            files.append("aligned.jsonl")
        if self.annotation_files["annotations"]:
            stages.append("corrections")
        if self.annotation_files["measured_on"]:
            files.append("agreement.json")
        summaries = [f"summaries/{method}-{stage}.json" for stage in stages]
        return [f"{method}/{file}" for file in files] + summaries

    def _gathered(self) -> list[str]:
        """An empty folder is still gathered, for the report to say so, but it corrects nothing."""
        corrects = ["annotations"] if self.annotation_files["annotations"] else []
        return [*corrects, "measured_on"] if self.config.measured_on else []


def _annotation_files(paths: tuple[Path, ...]) -> list[Path]:
    if not paths:
        return []
    from corpus_builder.annotations.reading import annotation_files

    return annotation_files(paths)
