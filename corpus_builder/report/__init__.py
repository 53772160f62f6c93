"""The report: figures on a run of the workflow, with no article text."""
