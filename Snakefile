# From hard and simple texts to a labelled corpus. docs/workflow.md lists the config keys.

import re
import sys
from contextlib import contextmanager
from pathlib import Path

from snakemake.settings.enums import RerunTrigger

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import CORRECTIONS, WORK
from corpus_builder.parallel import available_cores
from corpus_builder.settings import (
    LABEL_SETTINGS,
    PAIR_SETTINGS,
    READ_SETTINGS,
    SEARCH_SETTINGS,
    TOKENISE_SETTINGS,
)
from corpus_builder.workflow import events, folder, outcome
from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.marker import Marker
from corpus_builder.workflow.plan import Plan
from corpus_builder.workflow.rebuild import Rebuild


@contextmanager
def refusals():
    try:
        yield
    except (UserError, OSError) as error:
        logger.error(f"Error: {error}", extra=events.REFUSAL)
        sys.exit(2)


with refusals():
    if workflow.overwrite_workdir:
        raise UserError(
            "--directory would bypass the output folder", remedy="Give out=DIR."
        )
    workflow_config = WorkflowConfig.from_mapping(config)
    plan = Plan(workflow_config)
    marker = folder.prepare(plan) if workflow.is_main_process else Marker([])
    rebuild = Rebuild(plan, marker)

CLI = [sys.executable, "-P", "-m", "corpus_builder"]
METHODS = workflow_config.methods
# All that --cores grants. Without it, as on a cluster, no more than a small node has.
THREADS = min(available_cores(), workflow.resource_settings.cores or 16)
# Results wait for these, so that a faulty sheet or dump changes none. They must not be
# ancient(): Snakemake then overlooks the changed parameters of every job that follows.
CHECKS = plan.checks()


# Jobs run in the output folder, so the record of what made each file stays with the files.
workdir: workflow_config.out


wildcard_constraints:
    method="paper|refined",


def version(*names):
    """A rule's parameter that changes with the software and with the files that settings name."""
    needed = {RerunTrigger.MTIME, RerunTrigger.PARAMS, RerunTrigger.INPUT}
    with refusals():
        if not needed <= workflow.rerun_triggers:
            problem = "these --rerun-triggers could leave an outdated result"
            raise UserError(problem, remedy="Include mtime, params and input.")
    return plan.version(*names)


rule all:
    input:
        "report.html",
        # If .snakemake/ is gone, so are these, and everything is made again.
        plan.all_indexes(),
        CHECKS,


if workflow_config.already_paired:

    include: "rules/read_pairs.smk"

else:

    include: "rules/pair_articles.smk"


include: "rules/publish.smk"
include: "rules/label_sentences.smk"
include: "rules/report.smk"
include: "rules/simplifier.smk"


onstart:
    with refusals():
        if workflow.touch:
            raise UserError(
                "--touch would keep outdated results", remedy="Leave it out."
            )
        rebuild.start(
            str(name) for job in workflow.dag.needrun_jobs() for name in job.output
        )


onsuccess:
    rebuild.succeed()
    if Path("report.html").exists():
        print(outcome.describe_results(workflow_config.out), file=sys.stderr)


onerror:
    rebuild.fail()
