rule import_encoder:
    """Download a pretrained encoder once, on the machine that submits: cluster nodes may be offline."""
    input:
        plan.encoder_folder,
    output:
        directory(f"{RESULTS}/_encoders/{{backbone}}"),
    log:
        f"{RESULTS}/_logs/import-{{backbone}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=plan.encoder_settings,
    script:
        "../workflow_scripts/import_encoder.py"


rule train_vocabulary:
    """Train the SentencePiece vocabulary that a pair's or a model's scratch backbones share."""
    input:
        prepared=f"{MODEL}/data",
    output:
        directory(f"{MODEL}/vocabulary"),
    log:
        f"{MODEL}/logs/train_vocabulary.log",
    benchmark:
        f"{MODEL}/benchmarks/train_vocabulary.tsv"
    wildcard_constraints:
        model="|".join(map(re.escape, [*plan.pairs, *plan.models])),
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=8000,
        runtime=60,
    params:
        settings=settings("train_vocabulary", size=plan.config.vocabulary_size),
    script:
        "../workflow_scripts/train_vocabulary.py"
