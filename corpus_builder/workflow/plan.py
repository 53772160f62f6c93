"""The jobs that a configuration needs: their files, and the arguments of their commands."""

import json
from collections.abc import Iterable
from functools import cached_property

from corpus_builder.annotations.reading import annotation_files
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


class Plan:
    """Paths are relative to the output folder."""

    def __init__(self, config: WorkflowConfig) -> None:
        self.config = config
        self.annotation_files = {
            kind: annotation_files(getattr(config, kind)) for kind in ("annotations", "measured_on")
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

    def gathered(self) -> list[str]:
        """The annotations, as the jobs that check them write them."""
        return [f"{WORK}/{kind}.jsonl" for kind in self._annotation_kinds()]

    def record(self) -> str:
        return json.dumps(run_record(self.config), ensure_ascii=False)

    def results(self) -> list[str]:
        """Every file that users see, apart from the record, the report and the logs."""
        loaded = () if self.config.pairs else SIDES
        names = _summaries([*loaded, *self._annotation_kinds()])
        return names + [name for method in self.config.methods for name in self._results_of(method)]

    def outputs(self) -> list[str]:
        return [*self.results(), RECORD, REPORT]

    def _results_of(self, method: Method) -> list[str]:
        files, stages = ["pairs.jsonl", "corpus.jsonl"], ["pairs", "labels"]
        if method == "paper":
            files.append("aligned.jsonl")
        if not self.config.already_paired:
            files.append("candidates.jsonl")
        if self.annotation_files["annotations"]:
            stages.append("corrections")
        if self.annotation_files["measured_on"]:
            files.append("agreement.json")
        return [f"{method}/{file}" for file in files] + _summaries(f"{method}-{s}" for s in stages)

    def _annotation_kinds(self) -> list[str]:
        """An empty folder is still gathered, for the report to say so, but it corrects nothing."""
        corrects = ["annotations"] if self.annotation_files["annotations"] else []
        return [*corrects, "measured_on"] if self.config.measured_on else []


def _summaries(names: Iterable[str]) -> list[str]:
    return [f"summaries/{name}.json" for name in names]
