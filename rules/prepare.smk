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
        lambda w: plan.pair(w).data(),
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
        settings=lambda w: plan.pair(w).prepare_settings(),
    script:
        "../workflow_scripts/prepare.py"


rule mix:
    """Join the pairs of a model, and drop from training whatever is in the dev or test of another of them."""
    input:
        lambda w: plan.model(w).mixed_pairs().values(),
    output:
        directory(f"{MODEL}/data"),
    log:
        f"{MODEL}/logs/mix.log",
    benchmark:
        f"{MODEL}/benchmarks/mix.tsv"
    wildcard_constraints:
        model="|".join(re.escape(model.name) for model in plan.config.models) or "(?!)",
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        mem_mb=8000,
        runtime=240,
    params:
        settings=lambda w: plan.model(w).mix_settings(),
    script:
        "../workflow_scripts/mix.py"
