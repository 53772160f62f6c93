"""What the rules need to know: the shards of the input, and the digests that decide reruns.

Time stamps cannot be trusted, so a step's digest follows the content of all that it reads.
"""

import hashlib
import json
import os
import platform
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from corpus_builder import __version__
from corpus_builder.articles.shards import SHARD_BYTES, Shard, plan_shards
from corpus_builder.files.folders import fingerprint, list_files
from corpus_builder.files.run_folder import WORK, RunRecord, convert_paths
from corpus_builder.records import SIDES
from corpus_builder.workflow import config as configs
from corpus_builder.workflow.config import INPUTS, PACKAGE, STEP_SETTINGS, WorkflowConfig

_LIBRARIES = ("mecab-python3", "ipadic", "neologdn", "numpy", "scipy", "snakemake")
_CODE_SUFFIXES = (".py", ".json", ".html", ".css", ".jinja", ".svg")


class RunPlan:
    """The shards and digests of one configuration. Paths are relative to the output folder."""

    def __init__(self, config: WorkflowConfig) -> None:
        self.config = config
        self._versions = {"corpus-builder": __version__, "python": platform.python_version()}
        self._versions |= {library: version(library) for library in _LIBRARIES}
        code = sorted(path for path in PACKAGE.rglob("*") if path.suffix in _CODE_SUFFIXES)
        self._code_digest = _content_digest(code)
        """It changes with the code and the shipped model, even within a version."""
        self._setting_digests = {
            name: _path_digest(value)
            for name, value in vars(config.settings).items()
            if isinstance(value, Path)
        }
        self.shards: dict[str, Shard] = {}
        """By a name that changes with the shard's text and with how it is tokenised."""
        tokenising = self.digest("tokenise")
        for side in () if config.already_paired else SIDES:
            for shard in plan_shards(getattr(config, side)):
                self.shards[f"{side}-{_short_hash((shard.identity, tokenising))}"] = shard
        self.indexes = [f"{WORK}/index/{name}" for name in self.shards]
        self.parts = max(1, round(sum(shard.size for shard in self.shards.values()) / SHARD_BYTES))
        """Into how many jobs each method's search is cut."""

    def digest(self, step: str) -> str:
        """Return a value that changes with the software, a step's settings and the files it reads.

        Other steps' outputs are left to Snakemake, and shards have digests in their names.
        """
        config, settings = self.config, self.config.settings_of(step)
        read: list[object] = [self._code_digest, self._versions, settings]
        read += [self._setting_digests.get(name) for name in STEP_SETTINGS[step]]
        if step == "read_pairs":
            # Ids and messages repeat the files' names, so those count too.
            for paths in config.pairs, config.source, config.target:
                read.append([(fingerprint(file.path), file.named) for file in list_files(paths)])
        elif step == "gather_annotations":
            from corpus_builder.annotations.reading import annotation_files

            # The order counts, since a later file revises an earlier one.
            for paths in config.annotations, config.reference:
                read.append([paths, *map(fingerprint, annotation_files(paths))])
        return _short_hash(read)

    def record(self) -> str:
        """Return the content of settings.json, as one line."""
        settings = convert_paths(self.config.settings.to_record(), self._stored)
        inputs = convert_paths({name: getattr(self.config, name) for name in INPUTS}, self._stored)
        inputs["known_pairs"] = [settings["known_pairs"]] if settings["known_pairs"] else []
        record = RunRecord(
            methods=list(self.config.methods),
            settings=settings,
            inputs=inputs,
            pair_by=self.config.pair_by,
            example=self.config.is_example,
            versions=self._versions,
            dictionary=settings["dictionary"] or f"ipadic {self._versions['ipadic']}",
            digests=self._setting_digests,
        )
        return json.dumps(record, ensure_ascii=False)

    def _stored(self, path: str) -> str | Path:
        """Return a path relative to the output folder, unless it is the package's own."""
        is_shipped = Path(path).is_relative_to(PACKAGE) or Path(path) == configs.EXAMPLE_ANNOTATIONS
        return path if is_shipped else os.path.relpath(path, self.config.out)


def _path_digest(path: Path) -> str:
    """Return a digest of the content of a file, or of a dictionary's folder."""
    if path.is_file():
        return _content_digest([path])
    from corpus_builder.text.mecab import dictionary_files

    return _content_digest(dictionary_files(path))


def _content_digest(files: Iterable[Path]) -> str:
    """Return a digest of the files' content. A fingerprint's path is left out, so they may move."""
    return _short_hash([fingerprint(file).rpartition(":")[2] for file in files])


def _short_hash(value: object) -> str:
    """Return 12 hex digits for any value. Unlike JSON, this takes names that are not UTF-8."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
