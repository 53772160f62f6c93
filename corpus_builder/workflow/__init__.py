"""The Python side of the Snakemake workflow: its config, plan, steps, folder and launcher."""
