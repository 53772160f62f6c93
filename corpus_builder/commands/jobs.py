"""The command that the workflow's rules call."""

import json
from pathlib import Path
from typing import Any

import click

from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.steps import STEPS, Job


@click.command()
@click.argument("config_file", type=Path)
@click.argument("step", type=click.Choice(list(STEPS)))
@click.argument("output", type=Path)
@click.argument("inputs", nargs=-1, type=Path)
@click.option("--cores", default=1)
@click.option("--method", default="paper")
@click.option("--part", type=(int, int), default=(1, 1))
@click.option("--record", default="")
def job(config_file: Path, step: str, **arguments: Any) -> None:
    """Run one step of the workflow. Its options and files may change in any release."""
    config = WorkflowConfig.from_mapping(json.loads(config_file.read_bytes()))
    STEPS[step](Job(config, **arguments))
