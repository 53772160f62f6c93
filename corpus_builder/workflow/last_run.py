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
    if given.get("pairs") or (given.get("source") and given.get("target")):
        left_out = {key: earlier[key] for key in _OPTIONS if key in earlier and key not in given}
        lines = [f"Given its input, a run starts afresh, here without: {_as_options(left_out)}"]
        return WorkflowConfig.from_mapping(given), lines if left_out else []

    given = {key: value for key, value in given.items() if value not in (None, "", [], ())}
    taken = {key: earlier[key] for key in earlier if key not in (*given, *forgotten)}
    lines = []
    if "annotations" in forgotten and "annotations" in earlier:
        given["force"] = True
    elif remembered := earlier.get("annotations"):
        # Whether corrections would be lost with a missing file is checked for every run.
        taken["annotations"] = list(filter(os.path.exists, remembered))
        gone = (path for path in remembered if path not in taken["annotations"])
        lines += [f"The last run's annotations {from_here(path)} are gone." for path in gone]
        known = set(map(os.path.realpath, remembered))
        added = [p for p in as_list(given.get("annotations")) if os.path.realpath(p) not in known]
        given["annotations"] = taken["annotations"] + added
    config = _with_taken(given, taken)
    if config.is_example:
        lines.append("No input is given, so this is a run on the embedded example.")
    if options := _as_options(taken):
        lines.append(f"Taken over from the last run in {from_here(out)}: {options}")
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


def _with_taken(given: dict[str, Any], taken: dict[str, Any]) -> WorkflowConfig:
    """Join the given keys with those taken over, which lose any setting that has no effect now."""
    for key in PATH_KEYS:
        for path in as_list(taken.get(key)):
            if not Path(path).exists():
                remedy = f"Give its new place with {option_name(key)}"
                remedy += "." if key in _ARTICLES else f", or leave it out with --forget {key}."
                raise UserError(f"the last run's {key} is gone", from_here(path), remedy)
    others = {key: value for key, value in taken.items() if key not in SETTINGS}
    for name in WorkflowConfig.from_mapping(others | given).unused_settings:
        taken.pop(name, None)
    return WorkflowConfig.from_mapping(taken | given)


def _as_options(values: Mapping[str, Any]) -> str:
    """Return config keys as the options of `run` that stand for them."""
    words = []
    for key, value in convert_paths(values, from_here).items():
        for item in as_list(value):
            words += [option_name(key)] if item is True else [option_name(key), str(item)]
    return shlex.join(words)
