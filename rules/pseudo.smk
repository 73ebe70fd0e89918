rule fit:
    """Measure the real edits, and learn the lexicon and the word aligner, once for all shards."""
    input:
        prepared=f"{PAIR}/data",
    output:
        directory(f"{PAIR}/fitted"),
    log:
        f"{PAIR}/logs/fit.log",
    benchmark:
        f"{PAIR}/benchmarks/fit.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=4000,
        runtime=30,
    params:
        settings=settings("fit", edits=plan.config.pseudo.edits),
    script:
        "../workflow_scripts/fit.py"


rule generate:
    """Rewrite one shard of the parallel text, for one round."""
    input:
        unpack(lambda w: plan.pair(w).generate_inputs()),
    output:
        f"{PAIR}/pseudo/round={{round}}/shard-{{shard}}.parquet",
    log:
        f"{PAIR}/logs/generate-{{round}}-{{shard}}.log",
    benchmark:
        f"{PAIR}/benchmarks/generate-{{round}}-{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=6000,
        runtime=240,
        gpu=ONE_GPU,
    params:
        settings=lambda w: plan.pair(w).generate_settings(sharded=True),
    script:
        "../workflow_scripts/generate.py"


rule generate_held_out:
    """Rewrite the held-out pairs once. They choose the pretrained checkpoint."""
    input:
        unpack(lambda w: plan.pair(w).generate_inputs()),
    output:
        f"{PAIR}/pseudo_held_out.parquet",
    log:
        f"{PAIR}/logs/generate-held_out.log",
    benchmark:
        f"{PAIR}/benchmarks/generate-held_out.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=6000,
        runtime=30,
        gpu=ONE_GPU,
    params:
        settings=lambda w: plan.pair(w).generate_settings(sharded=False),
    script:
        "../workflow_scripts/generate_held_out.py"


rule collect:
    """Close the dataset: list its shards, and delete those of rounds or shards no longer asked for."""
    input:
        lambda w: plan.pair(w).shards(),
    output:
        f"{PAIR}/pseudo/_dataset.json",
    log:
        f"{PAIR}/logs/collect.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda w: plan.pair(w).collect_settings(),
    script:
        "../workflow_scripts/collect.py"
