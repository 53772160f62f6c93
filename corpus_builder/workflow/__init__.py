"""What the Snakemake workflow needs from Python: its config, its folder and its launcher."""
