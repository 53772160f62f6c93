"""Repeat a folder's last run, with the changes that the user gives on top of it."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from corpus_builder.errors import UserError
from corpus_builder.files import run_folder
from corpus_builder.files.jsonl import read_json
from corpus_builder.files.run_folder import CONFIGS, MARKER, PATH_KEYS, RunFolder, convert_paths
from corpus_builder.settings import DEFAULTS, METHODS, SETTINGS, one_of, option_name, parse_value
from corpus_builder.workflow import config as configs
from corpus_builder.workflow.config import WorkflowConfig, as_list, from_here

_ARTICLES = ("source", "target", "pairs")
_OPTIONS = ("pair_by", "methods", "annotations", "reference", *SETTINGS)
_DEFAULTS = {"methods": list(METHODS), **DEFAULTS.to_record()}


def configure(given: Mapping[str, Any]) -> tuple[WorkflowConfig, list[str]]:
    """Return the configuration for the given config keys, and lines that say what it took over.

    A run that names all its articles takes nothing over, so such a command means the same in
    every folder. Any other run repeats the last one. Only a folder without one gets the example.
    For someone who stands in a run's folder, that folder is the default.
    """
    given = dict(given)
    names = [str(name).replace("-", "_") for name in as_list(given.pop("forget", None))]
    forgotten = [parse_value("forget", name, one_of(*_OPTIONS)) for name in names]
    is_here = Path(MARKER).exists() and not (given.get("source") or given.get("pairs"))
    out = given["out"] = configs.absolute(given.get("out") or ("." if is_here else "results"))
    earlier = _last_run(out)
    for key in forgotten:
        if earlier.pop(key, None) and key == "annotations":
            given["force"] = True  # The user has asked to drop the corrections.

    if given.get("pairs") or (given.get("source") and given.get("target")):
        left_out = {key: earlier[key] for key in _OPTIONS if key in earlier and key not in given}
        lines = [f"Given its input, a run starts afresh, here without: {_as_options(left_out)}"]
        return WorkflowConfig.from_mapping(given), lines if left_out else []
    return _repeat({key: value for key, value in given.items() if as_list(value)}, earlier)


def _repeat(given: dict[str, Any], earlier: dict[str, Any]) -> tuple[WorkflowConfig, list[str]]:
    """Put the given keys on top of the last run's. Only annotations add up."""
    taken = {key: earlier[key] for key in earlier if key not in given}
    lines = []
    taken["annotations"] = []
    for path in earlier.get("annotations", ()):
        if Path(path).exists():
            taken["annotations"].append(path)
        else:  # The run is refused later if that loses corrections.
            lines.append(f"The last run's annotations {from_here(path)} are gone.")
    known = set(map(os.path.realpath, taken["annotations"]))
    added = as_list(given.get("annotations"))
    added = [path for path in added if os.path.realpath(path) not in known]
    given["annotations"] = taken["annotations"] + added

    _refuse_missing(taken)
    others = {key: taken[key] for key in taken if key not in SETTINGS}
    for name in WorkflowConfig.from_mapping(others | given).unused_settings:
        taken.pop(name, None)
    config = WorkflowConfig.from_mapping(taken | given)
    if config.is_example:
        lines.append("No input is given, so this is a run on the embedded example.")
    if options := _as_options(taken):
        lines.append(f"Taken over from the last run in {from_here(config.out)}: {options}")
    return config, lines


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
        values = convert_paths(stored, lambda path: run_folder.relocated(path, stored["out"], out))
    if values.get("example", values.get("source") == [str(configs.EXAMPLE / "source")]):
        # The example is that of the installed package, wherever an earlier one lay.
        values |= dict.fromkeys(_ARTICLES)
        references = [Path(path).name for path in values.get("reference", ())]
        if references == [configs.EXAMPLE_ANNOTATIONS.name] and not values.get("annotations"):
            del values["reference"]
    chosen = {key: values.get(key) for key in (*_ARTICLES, *_OPTIONS)}
    return {key: chosen[key] for key in chosen if chosen[key] not in (None, [], _DEFAULTS.get(key))}


def _refuse_missing(taken: Mapping[str, Any]) -> None:
    """Refuse to repeat a run if a file that it read is nowhere to be found."""
    for key in PATH_KEYS:
        for path in as_list(taken.get(key)):
            if not Path(path).exists():
                remedy = f"Give its new place with {option_name(key)}"
                remedy += "." if key in _ARTICLES else f", or leave it out with --forget {key}."
                raise UserError(f"the last run's {key} is gone", from_here(path), remedy)


def _as_options(values: Mapping[str, Any]) -> str:
    """Return config keys as the options of `run` that stand for them."""
    words = []
    for key, value in convert_paths(values, from_here).items():
        for item in as_list(value):
            words += [option_name(key)] if item is True else [option_name(key), str(item)]
    return shlex.join(words)
