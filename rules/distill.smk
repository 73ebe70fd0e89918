rule distill:
    """Teach one small detector to imitate the final model."""
    input:
        assembled=f"{PAIR}/model/.assembled",
        prepared=f"{PAIR}/data",
        dataset=plan.dataset,
        pseudo_dev=plan.dev,
        backbone=plan.student_backbone,
    output:
        directory(f"{PAIR}/distilled/student"),
    log:
        f"{PAIR}/logs/distill.log",
    benchmark:
        f"{PAIR}/benchmarks/distill.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        mem_mb=16000,
        runtime=1440,
        gpu=GPUS,
        nodes=1,
    params:
        settings=plan.distill_settings(),
    script:
        "../workflow_scripts/distill.py"


use rule ensemble as assemble_distilled with:
    input:
        members=[f"{PAIR}/distilled/student"],
        backbones=lambda w: [plan.student_backbone(w)],
        prepared=f"{PAIR}/data",
        pseudo_dev=plan.dev,
    output:
        touch(f"{PAIR}/distilled/model/.assembled"),
    log:
        f"{PAIR}/logs/assemble_distilled.log",
    benchmark:
        f"{PAIR}/benchmarks/assemble_distilled.tsv"


use rule evaluate as evaluate_distilled with:
    input:
        pretrained=[],
        backbones=[],
        assembled=f"{PAIR}/distilled/model/.assembled",
        prepared=f"{PAIR}/data",
        pseudo_dev=plan.dev,
    output:
        f"{PAIR}/distilled/eval.json",
        predictions=directory(f"{PAIR}/distilled/predictions"),
    log:
        f"{PAIR}/logs/evaluate_distilled.log",
    benchmark:
        f"{PAIR}/benchmarks/evaluate_distilled.tsv"
    params:
        settings=lambda w: plan.evaluate_settings(w, distilled=True),
