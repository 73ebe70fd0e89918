"""What the Snakefile and its scripts need. Only scheduling.py imports Snakemake, and nothing imports torch at first."""
