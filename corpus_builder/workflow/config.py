"""The workflow's configuration, validated before any job starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.files.folders import list_files
from corpus_builder.settings import (
    METHODS,
    MINUTES,
    SETTINGS,
    Method,
    Settings,
    parse_methods,
    parse_value,
    refuse_unknown_keys,
)

_PACKAGE = Path(__file__).resolve().parents[1]
_SHIPPED = _PACKAGE / "workflow" / "shipped"
WORKFLOW_FOLDER = _SHIPPED if (_SHIPPED / "Snakefile").exists() else _PACKAGE.parent
"""Holds the Snakefile: inside an installed package, or at the top of a checkout."""
EXAMPLE = _PACKAGE / "example"
EXAMPLE_ANNOTATIONS = WORKFLOW_FOLDER / "annotations" / "example.jsonl"

_INPUTS = ("source", "target", "annotations", "reference")


@dataclass(frozen=True)
class WorkflowConfig:
    """All paths are absolute."""

    source: tuple[Path, ...]
    target: tuple[Path, ...]
    annotations: tuple[Path, ...]
    """They override the automatic result, and agreement is measured on them."""
    reference: tuple[Path, ...]
    """Annotations that agreement is measured on, and that override nothing."""
    out: Path
    methods: tuple[Method, ...]
    simplifier_minutes: float
    settings: Settings

    @classmethod
    def from_mapping(cls, config: Mapping[str, Any]) -> "WorkflowConfig":
        """With neither source nor target, the input is the embedded example."""
        refuse_unknown_keys(config, [*_INPUTS, "out", "methods", "simplifier_minutes", *SETTINGS])
        inputs = {name: _paths(name, config.get(name)) for name in _INPUTS}
        if bool(inputs["source"]) != bool(inputs["target"]):
            raise UserError("only one of source and target is given", remedy="Give both.")
        if not inputs["source"]:
            inputs |= {"source": (EXAMPLE / "source",), "target": (EXAMPLE / "target",)}
            if not (inputs["annotations"] or inputs["reference"]):
                inputs["reference"] = (EXAMPLE_ANNOTATIONS,)
        minutes = config.get("simplifier_minutes", 20)
        workflow = cls(
            **inputs,
            out=_absolute(config.get("out") or "results"),
            methods=parse_methods(config.get("methods") or METHODS),
            simplifier_minutes=parse_value("simplifier_minutes", minutes, MINUTES),
            settings=Settings.from_mapping({name: config.get(name) for name in SETTINGS}),
        )
        workflow._keep_inputs_and_outputs_apart()
        return workflow

    def to_mapping(self) -> dict[str, Any]:
        """What `from_mapping` turns back into this configuration."""
        return {
            **{name: [str(path) for path in getattr(self, name)] for name in _INPUTS},
            "out": str(self.out),
            "methods": list(self.methods),
            "simplifier_minutes": self.simplifier_minutes,
            **self.settings.to_record(),
        }

    @property
    def measured_on(self) -> tuple[Path, ...]:
        return self.annotations + self.reference

    def _keep_inputs_and_outputs_apart(self) -> None:
        out = self.out.resolve()
        if out.is_file():
            raise UserError("the output folder is a file", self.out, "Choose another folder.")
        for path in self.source + self.target + self.measured_on:
            if out.is_relative_to(path.resolve()):
                raise UserError(
                    f"the output folder is inside the input {path}", self.out, "Choose another."
                )
        for file in list_files(self.measured_on):
            path = file.path.resolve()
            if path.parent in [out / method for method in METHODS] and path.name in _REBUILT:
                raise UserError(
                    "the workflow rewrites this file, so it cannot hold annotations",
                    file.path,
                    "Copy it out of the output folder and give the copy.",
                )


_REBUILT = ("pairs.jsonl", "aligned.jsonl", "corpus.jsonl")


def _paths(name: str, value: object) -> tuple[Path, ...]:
    values = value if isinstance(value, list | tuple) else [] if value in (None, "") else [value]
    paths = tuple(map(_absolute, values))
    for path in paths:
        if not path.exists():
            raise UserError(f"the {name} does not exist", path, "Check the path.")
    return paths


def _absolute(value: object) -> Path:
    return Path(str(value)).expanduser().absolute()
