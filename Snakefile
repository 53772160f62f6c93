# From hard and simple articles to a labelled corpus. docs/workflow.md lists the config keys.

import sys
from pathlib import Path

from corpus_builder.errors import UserError
from corpus_builder.parallel import available_cores
from corpus_builder.settings import (
    LABEL_SETTINGS,
    PAIR_SETTINGS,
    SEARCH_SETTINGS,
    TOKENISE_SETTINGS,
)
from corpus_builder.workflow import folder, outcome
from corpus_builder.workflow.config import WorkflowConfig
from corpus_builder.workflow.plan import WORK, Plan

try:
    workflow_config = WorkflowConfig.from_mapping(config)
    plan = Plan(workflow_config)
    if workflow.is_main_process:
        folder.lock(workflow_config.out)
except (UserError, OSError) as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(2)

CLI = [sys.executable, "-P", "-m", "corpus_builder"]
METHODS = workflow_config.methods
MAIN_METHOD = "refined" if "refined" in METHODS else "paper"
THREADS = min(16, available_cores())


# Jobs run in the output folder, so the record of what made each file stays with the files.
workdir: workflow_config.out


wildcard_constraints:
    method="paper|refined",


rule all:
    input:
        "report.html",
        plan.all_indexes(),


include: "rules/pair_articles.smk"
include: "rules/label_sentences.smk"
include: "rules/report.smk"
include: "rules/simplifier.smk"


onstart:
    folder.remove_failures(workflow_config.out)


onsuccess:
    folder.remove_outdated_files(plan)
    if Path("report.html").exists():
        print(outcome.describe_results(workflow_config), file=sys.stderr)


onerror:
    for message in outcome.refusals(workflow_config.out).values():
        print(f"Error: {message}", file=sys.stderr)
