# From hard and simple texts to a labelled corpus. docs/workflow.md lists the config keys.
#
#   tokenise -> find_candidates -+
#   or read_pairs ---------------+-> label -> publish
#   gather_annotations ----------+
#
# Every rule writes under the work folder, and only `publish` touches the results.

import sys
from contextlib import contextmanager
from pathlib import Path

from snakemake.settings.enums import RerunTrigger

from corpus_builder.errors import UserError
from corpus_builder.files.run_folder import WORK
from corpus_builder.workflow import folder, messages
from corpus_builder.workflow.config import configure
from corpus_builder.workflow.plan import RunPlan


@contextmanager
def refusals():
    """Turn an error of the block into one message."""
    try:
        yield
    except (UserError, OSError) as error:
        logger.error(f"Error: {error}", extra=messages.REFUSAL)
        sys.exit(2)


with refusals():
    if workflow.overwrite_workdir:
        raise UserError(
            "--directory would bypass the output folder", remedy="Give out=DIR."
        )
    CONFIG = configure(config, logger.info)
    PLAN = RunPlan(CONFIG)
    CLI = [sys.executable, "-P", "-m", "corpus_builder"]
    JOB = [*CLI, "job", folder.claim(CONFIG)]
    if workflow.is_main_process:
        folder.prepare(CONFIG, PLAN.shards)

# All that --cores grants. Without it, as on a cluster, no more than a small node has.
THREADS = workflow.resource_settings.cores or 16


# Jobs run in the output folder, so the record of what made each file stays with the files.
workdir: CONFIG.out


def digest(step):
    """Return a rule's parameter that changes with the software and with all that a step reads."""

    def parameter(wildcards):
        with refusals():
            needed = {RerunTrigger.MTIME, RerunTrigger.PARAMS, RerunTrigger.INPUT}
            if workflow.touch or not needed <= workflow.rerun_triggers:
                problem = (
                    "--touch, or these --rerun-triggers, could leave an outdated result"
                )
                raise UserError(problem, remedy="Leave it out.")
            return PLAN.digest(step.format(**wildcards))

    return parameter


def needs(amount, per_thread=0):
    """Return a rule's resource, of which every retry asks for more."""
    return lambda wildcards, threads, attempt: attempt * (amount + per_thread * threads)


rule all:
    input:
        PLAN.indexes,
        folder.PUBLISHED,


include: "rules/pairs.smk"
include: "rules/corpus.smk"
include: "rules/simplifier.smk"


# Any result can be asked for by name. As a rule's output, it would be deleted before the job ran.
for result in folder.result_names(CONFIG.methods):

    rule:
        name:
            result
        input:
            folder.PUBLISHED,


onsuccess:
    if Path(folder.PUBLISHED).exists():
        print(messages.describe_results(CONFIG.out), file=sys.stderr)
