rule fetch:
    """Download or copy one file, check its sha256, and unpack it if it is an archive."""
    input:
        plan.archive,
    output:
        directory(f"{plan.downloads}/{{name}}"),
    log:
        f"{RESULTS}/_logs/fetch-{{name}}.log",
    priority: 2
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=settings("fetch"),
    script:
        "../workflow_scripts/fetch.py"


rule prepare:
    """Check, tokenise and clean a pair's data. It goes first, so that bad input stops a run before training."""
    input:
        plan.data,
    output:
        directory(f"{PAIR}/data"),
    log:
        f"{PAIR}/logs/prepare.log",
    benchmark:
        f"{PAIR}/benchmarks/prepare.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: workflow.cores
    resources:
        mem_mb=4000,
        runtime=120,
    params:
        settings=plan.prepare_settings,
    script:
        "../workflow_scripts/prepare.py"
