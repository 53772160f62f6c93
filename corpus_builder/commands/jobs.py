"""The command that the workflow's rules call."""

import json
from pathlib import Path
from typing import Any

import click

from corpus_builder.workflow import steps
from corpus_builder.workflow.config import WorkflowConfig


@click.command()
@click.argument("config_file", type=Path)
@click.argument("step")
@click.argument("output", type=Path)
@click.argument("inputs", nargs=-1, type=Path)
@click.option("--cores", default=1)
@click.option("--method", default="paper")
@click.option("--part", type=(int, int), default=(1, 1))
@click.option("--record", default="")
def job(config_file: Path, step: str, **arguments: Any) -> None:
    """Call the function STEP of the workflow. Its options and files may change in any release."""
    config = WorkflowConfig.from_mapping(json.loads(config_file.read_bytes()))
    getattr(steps, step)(steps.Job(config, **arguments))
