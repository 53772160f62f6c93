"""The workflow's configuration, which is validated before any job starts."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder import settings
from corpus_builder.errors import UserError
from corpus_builder.settings import METHODS, SETTINGS, Method, Settings, one_of, parse_value

PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = PACKAGE / "workflow" / "shipped"
WORKFLOW_FOLDER = _SHIPPED if (_SHIPPED / "Snakefile").exists() else PACKAGE.parent
"""The folder of the Snakefile: inside an installed package, or at the top of a checkout."""
EXAMPLE = PACKAGE / "example"
EXAMPLE_ANNOTATIONS = WORKFLOW_FOLDER / "annotations" / "example.jsonl"

INPUTS = ("source", "target", "pairs", "annotations", "reference")
_OTHER_KEYS = ("pair_by", "out", "methods", "force", "simplifier_minutes")
_PAIR_BY = one_of("id", "line")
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
        settings.refuse_unknown_keys(config, [*INPUTS, *_OTHER_KEYS, *SETTINGS])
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
                remedy = f"Give {settings.option_name(_CUT_OFFS[self.methods[0]])} instead."
            raise UserError(f"{name} has no effect {reason}", remedy=remedy)


def as_list(value: object) -> list[Any]:
    """Return the items of a config value, which holds none, one or a list of them."""
    if value in (None, ""):
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def from_here(full_path: str | Path) -> Path:
    """Return a path as the user would type it: relative, if it lies under the current folder."""
    path = Path(full_path)
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _input_paths(name: str, value: object) -> tuple[Path, ...]:
    """Return the paths of a config value, which must exist."""
    paths = tuple(map(absolute, as_list(value)))
    for path in paths:
        if not path.exists():
            raise UserError(f"the {name} does not exist", path, "Check the path.")
    return paths


def absolute(value: object) -> Path:
    """Return an absolute path. It must be UTF-8 for Snakemake's records and settings.json."""
    path = Path(str(value)).expanduser().absolute()
    if any("\udc80" <= character <= "\udcff" for character in str(path)):
        raise UserError("this path is not UTF-8", ascii(str(path)), "Rename it, or link to it.")
    return path
