"""Start the workflow from anywhere."""

import json
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.parallel import available_cores
from corpus_builder.workflow import supervised
from corpus_builder.workflow.config import WORKFLOW_FOLDER, WorkflowConfig
from corpus_builder.workflow.outcome import refusals
from corpus_builder.workflow.plan import WORK
from corpus_builder.workflow.steps import show_steps


def run_workflow(
    config: WorkflowConfig,
    cores: int | None = None,
    profile: str | None = None,
    snakemake_arguments: Sequence[str] = (),
) -> None:
    """Run Snakemake. Its own output is shown only when it is given arguments."""
    (config.out / WORK).mkdir(parents=True, exist_ok=True)
    # The file is inside the output folder because cluster jobs read it too.
    with tempfile.NamedTemporaryFile("w", dir=config.out / WORK, suffix=".json") as config_file:
        json.dump(config.to_mapping(), config_file)
        config_file.flush()
        command = [sys.executable, "-P", "-m", supervised.__name__]
        command += ["--configfile", config_file.name]
        command += ["--snakefile", str(WORKFLOW_FOLDER / "Snakefile")]
        if profile:
            command += ["--profile", str(_profile_folder(profile))]
        if cores or not profile:
            command += ["--cores", str(cores or available_cores())]
        command += ["--workflow-profile", str(WORKFLOW_FOLDER / "profiles" / "default")]
        command += ["--show-failed-logs", *snakemake_arguments]
        status, output = _run(command, config.out, echo=bool(snakemake_arguments))
    if status:
        raise _failure(config.out, output)


def _profile_folder(profile: str) -> Path:
    for folder in Path(profile).absolute(), WORKFLOW_FOLDER / "profiles" / profile:
        if any(folder.glob("*.yaml")):
            return folder
    raise UserError("no such profile", profile, 'Give "slurm", or a Snakemake profile\'s folder.')


def _run(command: list[str], folder: Path, echo: bool) -> tuple[int, list[str]]:
    output: list[str] = []
    with subprocess.Popen(
        command, cwd=folder, stderr=subprocess.PIPE, encoding="utf-8", errors="replace"
    ) as snakemake:

        def lines() -> Iterator[str]:
            for line in snakemake.stderr or ():
                output.append(line)
                if echo:
                    sys.stderr.write(line)
                yield line

        try:
            consume = show_steps if sys.stderr.isatty() and not echo else list
            consume(lines())
        except BaseException:
            snakemake.send_signal(signal.SIGINT)
            supervised.signal_descendants(snakemake.pid, signal.SIGTERM)  # It would wait for them.
            snakemake.communicate()
            raise
    return snakemake.returncode, output


def _failure(out: Path, output: list[str]) -> UserError:
    text = "".join(output)
    _, refused_config, message = f"\n{text}".rpartition("\nError: ")
    if refused_config and "Building DAG" not in text:
        return UserError(message.strip())
    if messages := refusals(out):
        return UserError(next(iter(messages.values())))
    return UserError(
        f"the workflow failed:\n{''.join(output[-40:]).rstrip()}",
        remedy=f"The jobs' logs are in {out / 'logs'}. Running again resumes.",
    )
