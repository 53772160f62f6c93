"""The jobs that a configuration needs: their files, and the arguments of their commands."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from corpus_builder import __version__
from corpus_builder.annotations.reading import annotation_files
from corpus_builder.articles.shards import SHARD_BYTES, Shard, plan_shards
from corpus_builder.files.folders import fingerprint
from corpus_builder.settings import TOKENISE_SETTINGS
from corpus_builder.workflow.config import EXAMPLE, WorkflowConfig

# Intermediate files live and die with Snakemake's record of the settings that made them, so no
# result can outlast that record and pass for current. They also hold all of the licensed text.
WORK = ".snakemake/work"
SIDES = ("source", "target")


class Plan:
    """Paths are relative to the output folder."""

    def __init__(self, config: WorkflowConfig) -> None:
        self.config = config
        self.shards: dict[str, Shard] = {}
        self.indexes: dict[str, list[str]] = {side: [] for side in SIDES}
        version = self.version(*TOKENISE_SETTINGS), self.options(*TOKENISE_SETTINGS)
        for side in SIDES:
            for shard in plan_shards(getattr(config, side)):
                name = f"{side}-{_digest((shard.identity, version))}"
                self.shards[name] = shard
                self.indexes[side].append(f"{WORK}/index/{name}")
        self.parts = max(1, round(sum(s.size for s in self.shards.values()) / SHARD_BYTES))

    def options(self, *settings: str) -> list[str]:
        return self.config.settings.as_options(*settings)

    def version(self, *settings: str) -> list[str]:
        """Changes with the package and with the files that these settings name."""
        paths = [getattr(self.config.settings, name) for name in settings]
        files = [p / "sys.dic" if p.is_dir() else p for p in paths if isinstance(p, Path)]
        return [__version__, *map(fingerprint, files)]

    def annotations_version(self, paths: Iterable[Path]) -> list[str]:
        return [__version__, _digest(list(map(fingerprint, annotation_files(paths))))]

    def shard_arguments(self, name: str) -> list[str]:
        shard = self.shards[name]
        arguments = [*(str(file.path) for file in shard.files), f"--start={shard.start}"]
        if shard.end is not None:
            arguments.append(f"--end={shard.end}")
        if shard.files[0].named:
            arguments.append("--named")
        return arguments

    def index_arguments(self) -> list[str]:
        return [f"--{side}={path}" for side in SIDES for path in self.indexes[side]]

    def all_indexes(self) -> list[str]:
        return [path for side in SIDES for path in self.indexes[side]]

    def candidates(self, method: str) -> list[str]:
        parts = range(1, self.parts + 1)
        return [f"{WORK}/candidates/{method}-{part}-of-{self.parts}.jsonl" for part in parts]

    def record(self) -> str:
        """The configuration as the output folder records it, in JSON."""
        config = self.config
        inputs = {"source": config.source, "target": config.target}
        inputs["annotations"] = config.measured_on
        record = {
            "methods": config.methods,
            "settings": config.settings.to_record(),
            "inputs": {name: list(map(str, paths)) for name, paths in inputs.items()},
            "example": config.source == (EXAMPLE / "source",),
        }
        return json.dumps(record, ensure_ascii=False)


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
