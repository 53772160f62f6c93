"""A run's configuration: the given keys on top of the folder's last run, checked before any job."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from more_itertools import always_iterable, unique_everseen

from corpus_builder import settings
from corpus_builder.errors import UserError
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.run_folder import CONFIGS, MARKER, RunFolder, convert_paths, relocated
from corpus_builder.settings import METHODS, SETTINGS, Method, Settings, option_name, parse_value

PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = PACKAGE / "workflow" / "shipped"
WORKFLOW_FOLDER = _SHIPPED if (_SHIPPED / "Snakefile").exists() else PACKAGE.parent
"""The folder of the Snakefile: inside an installed package, or at the top of a checkout."""
EXAMPLE = PACKAGE / "example"
EXAMPLE_ANNOTATIONS = WORKFLOW_FOLDER / "annotations" / "example.jsonl"

_Say = Callable[[str], object]
_ARTICLES = ("source", "target", "pairs")
INPUTS = (*_ARTICLES, "annotations", "reference")
_REMEMBERED = (*INPUTS, "pair_by", "methods", *SETTINGS)
_DEFAULTS = {"methods": list(METHODS), **settings.DEFAULTS.to_record()}
_PAIR_BY = settings.one_of("id", "line")
_CUT_OFFS = {"paper": "threshold", "refined": "min_probability"}

STEP_SETTINGS = {
    "tokenise": settings.TOKENISE_SETTINGS,
    "read_pairs": (*settings.READ_SETTINGS, "complete_only"),
    "gather_annotations": ("brackets",),
    **{f"find_candidates {method}": settings.SEARCH_SETTINGS[method] for method in METHODS},
    **{f"label {m}": (_CUT_OFFS[m], "complete_only", *settings.LABEL_SETTINGS[m]) for m in METHODS},
}
"""The settings that each step sees. A change to one of them reruns the step."""


@dataclass(frozen=True)
class WorkflowConfig:
    """What a run is to build, from what, and where. All paths are absolute."""

    source: tuple[Path, ...]
    target: tuple[Path, ...]
    pairs: tuple[Path, ...]
    """Files with one pair per row, in place of the two sides."""
    pair_by: str | None
    """None, or "id" or "line" if equal ids or line numbers pair the two sides."""
    annotations: tuple[Path, ...]
    """Annotations that override the automatic result. Agreement is measured on them too."""
    reference: tuple[Path, ...]
    """Annotations that override nothing. Agreement is measured on them separately."""
    out: Path
    methods: tuple[Method, ...]
    force: bool
    """Whether the run may drop the folder's corrections, or replace its corpus with the example."""
    simplifier_minutes: float
    settings: Settings

    @classmethod
    def from_mapping(cls, config: Mapping[str, Any]) -> "WorkflowConfig":
        """Validate config keys and values. Without any input, take the embedded example."""
        settings.refuse_unknown_keys(config, [*_REMEMBERED, "out", "force", "simplifier_minutes"])
        inputs = {name: _input_paths(name, config.get(name)) for name in INPUTS}
        pair_by = config.get("pair_by") and parse_value("pair_by", config["pair_by"], _PAIR_BY)
        if inputs["pairs"] and (inputs["source"] or inputs["target"] or pair_by):
            raise UserError("pairs need no source, target or pair_by", remedy="Leave those out.")
        if bool(inputs["source"]) != bool(inputs["target"]):
            raise UserError("only one of source and target is given", remedy="Give both.")
        if pair_by and not inputs["source"]:
            raise UserError("pair_by needs a source and a target", remedy="Give both.")
        if not (inputs["source"] or inputs["pairs"]):
            inputs |= {"source": (EXAMPLE / "source",), "target": (EXAMPLE / "target",)}
            if not (inputs["annotations"] or inputs["reference"]):
                inputs["reference"] = (EXAMPLE_ANNOTATIONS,)
        minutes = config.get("simplifier_minutes", 20)
        workflow = cls(
            **inputs,
            pair_by=pair_by or None,
            out=absolute(config.get("out") or "results"),
            methods=settings.parse_methods(config.get("methods") or METHODS),
            force=parse_value("force", config.get("force", False), settings.FLAG),
            simplifier_minutes=parse_value("simplifier_minutes", minutes, settings.MINUTES),
            settings=Settings.from_mapping({name: config.get(name) for name in SETTINGS}),
        )
        values = vars(workflow.settings)
        workflow.refuse_unused(name for name in SETTINGS if values[name] != SETTINGS[name].default)
        return workflow

    def to_json(self) -> str:
        """Return the config file whose keys `from_mapping` turns back into this configuration."""
        values = vars(self) | self.settings.to_record()
        del values["settings"]
        return json.dumps(values, default=str)

    @property
    def already_paired(self) -> bool:
        """Tell whether the documents come as pairs, so that nothing is searched."""
        return bool(self.pairs or self.pair_by)

    @property
    def is_example(self) -> bool:
        """Tell whether the input is the embedded example."""
        return self.source + self.target == (EXAMPLE / "source", EXAMPLE / "target")

    @property
    def input_paths(self) -> list[Path]:
        """Return every file and folder that the run reads, including those that settings name."""
        given = [path for name in INPUTS for path in getattr(self, name)]
        return given + [path for path in vars(self.settings).values() if isinstance(path, Path)]

    def settings_of(self, step: str) -> Settings:
        """Return the settings that a step depends on, with all others at their defaults.

        A step thus cannot use a setting whose change would fail to rerun it.
        """
        return Settings(**{name: getattr(self.settings, name) for name in STEP_SETTINGS[step]})

    @property
    def unused_settings(self) -> set[str]:
        """Return the names of the settings that this run would ignore."""
        used = set(STEP_SETTINGS["read_pairs"])
        for method in self.methods:
            used.update(settings.LABEL_SETTINGS[method])
            if not self.already_paired:
                used.update(STEP_SETTINGS["tokenise"], settings.SEARCH_SETTINGS[method])
                used.add(_CUT_OFFS[method])
        return SETTINGS.keys() - used

    def refuse_unused(self, names: Iterable[str]) -> None:
        """Refuse any of the named settings that this run would ignore."""
        linking = settings.LABEL_SETTINGS
        for name in sorted(self.unused_settings.intersection(names)):
            reason, remedy = f"with only the {self.methods[0]} method", "Leave it out."
            if self.already_paired and name not in linking["paper"] + linking["refined"]:
                reason = "on documents that are already paired"
            elif name in _CUT_OFFS.values():
                remedy = f"Give {option_name(_CUT_OFFS[self.methods[0]])} instead."
            raise UserError(f"{name} has no effect {reason}", remedy=remedy)


def configure(given: Mapping[str, Any], say: _Say) -> WorkflowConfig:
    """Return the configuration for the given config keys, and `say` what it takes over.

    A run that names all its articles takes nothing over, so such a command means the same in
    every folder. Any other run repeats the last one. Only a folder without one gets the example.
    For someone who stands in a run's folder, that folder is the default.
    """
    is_here = Path(MARKER).exists() and not (given.get("source") or given.get("pairs"))
    out = absolute(given.get("out") or ("." if is_here else "results"))
    given, earlier = {**given, "out": out}, _last_run(out)
    if given.get("pairs") or (given.get("source") and given.get("target")):
        left_out = {key: earlier[key] for key in earlier if key not in (*given, *_ARTICLES)}
        if options := _as_options(left_out):
            say(f"The input is given, so the last run's options are not taken over: {options}")
        return WorkflowConfig.from_mapping(given)
    return _repeat(earlier, given, say)


def _repeat(earlier: dict[str, Any], given: dict[str, Any], say: _Say) -> WorkflowConfig:
    """Put the given keys on top of the last run's, leaving out settings that have no effect now."""
    given = {key: value for key, value in given.items() if value not in (None, "", [])}
    others = {key: value for key, value in earlier.items() if key not in given}
    # Annotations add up. If a file is gone with its corrections, the run is refused later.
    others["annotations"] = list(filter(os.path.exists, earlier.get("annotations", ())))
    annotations = [*others["annotations"], *always_iterable(given.get("annotations"))]
    given["annotations"] = list(unique_everseen(annotations, key=os.path.realpath))
    inputs = {key: value for key, value in others.items() if key not in SETTINGS}
    # The inputs and the methods decide which of the earlier settings still have an effect.
    draft = WorkflowConfig.from_mapping(inputs | given)
    taken = {key: others[key] for key in others if key not in draft.unused_settings}
    if draft.is_example:
        _refuse_other_annotations(draft)
        say("No input is given, so this is a run on the embedded example.")
    if options := _as_options(taken):
        say(f"Taken over from the last run in {from_here(given['out'])}: {options}")
    return WorkflowConfig.from_mapping(taken | given)


def _refuse_other_annotations(example: WorkflowConfig) -> None:
    """Refuse to apply annotations of other texts to the example, as when --out is forgotten."""
    if not example.annotations:
        return
    from corpus_builder.annotations.reading import read_annotations
    from corpus_builder.articles.loading import load_articles

    ids = {article.id for article in load_articles(example.target)[0]}
    annotated = {pair.target.id for pair in read_annotations(example.annotations)}
    if annotated and ids.isdisjoint(annotated):
        remedy = "Give the folder of their run with --out, or give their articles."
        raise UserError("has no run of the annotated articles", from_here(example.out), remedy)


def _last_run(out: Path) -> dict[str, Any]:
    """Return the config keys that a folder's last run set, with the paths as they are now.

    That is the last run that finished, so a failed attempt changes nothing. If none has finished,
    it is the last one that started.
    """
    try:
        record = RunFolder.open(out).record
        values = {**record, **record["inputs"], **record["settings"]}
    except UserError:
        if not (started := sorted((out / CONFIGS).glob("*.json"), key=os.path.getmtime)):
            return {}
        stored = read_json(started[-1])
        values = convert_paths(stored, lambda path: relocated(path, stored["out"], out))
    if values.get("example", values.get("source") == [str(EXAMPLE / "source")]):
        # The example's paths lead into a package that may have been reinstalled, so they are left
        # to be filled in again. So is its reference, unless the user chose that.
        del values["source"], values["target"]
        references = [Path(path).name for path in values.get("reference", ())]
        if references == [EXAMPLE_ANNOTATIONS.name] and not values.get("annotations"):
            del values["reference"]
    chosen = {key: values.get(key) for key in _REMEMBERED}
    return {key: chosen[key] for key in chosen if chosen[key] not in (None, [], _DEFAULTS.get(key))}


def _as_options(values: Mapping[str, Any]) -> str:
    """Return config keys as the options of `run` that stand for them."""
    words = []
    for key, value in convert_paths(values, from_here).items():
        for item in always_iterable(value):
            words += [option_name(key)] if item is True else [option_name(key), str(item)]
    return shlex.join(words)


def from_here(full_path: str | Path) -> Path:
    """Return a path as the user would type it: relative, if it lies under the current folder."""
    path = Path(full_path)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _input_paths(name: str, value: object) -> tuple[Path, ...]:
    """Return the paths of a config value, which must exist."""
    paths = tuple(map(absolute, always_iterable(value or None)))
    for path in paths:
        if not path.exists():
            raise UserError(f"the {name} is not there", path, f"Give its place with --{name}.")
    return paths


def absolute(value: object) -> Path:
    """Return an absolute path. It must be UTF-8 for Snakemake's records and settings.json."""
    path = Path(str(value)).expanduser().absolute()
    if any("\udc80" <= character <= "\udcff" for character in str(path)):
        raise UserError("this path is not UTF-8", ascii(str(path)), "Rename it, or link to it.")
    return path
