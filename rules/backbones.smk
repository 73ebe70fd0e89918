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
    """Train the SentencePiece vocabulary that a pair's scratch backbones share."""
    input:
        prepared=f"{PAIR}/data",
    output:
        directory(f"{PAIR}/vocabulary"),
    log:
        f"{PAIR}/logs/train_vocabulary.log",
    benchmark:
        f"{PAIR}/benchmarks/train_vocabulary.tsv"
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
