rule teach:
    """The model of start_from adds its own outputs for the targets that the training split or a shard lacks."""
    input:
        unpack(lambda w: plan.model(w).teach_inputs(w.part)),
        unpack(lambda w: plan.model(w).start_from_as_teacher()),
    output:
        f"{MODEL}/taught/{{part}}.parquet",
    log:
        f"{MODEL}/logs/teach/{{part}}.log",
    benchmark:
        f"{MODEL}/benchmarks/teach/{{part}}.tsv"
    conda:
        ENVIRONMENT
    threads: ONE_GPU_THREADS
    resources:
        mem_mb=8000,
        runtime=480,
        gpu=ONE_GPU,
    params:
        settings=lambda w: plan.model(w).teach_settings(distilling=False),
    script:
        "../workflow_scripts/teach.py"


use rule teach as teach_student with:
    input:
        unpack(lambda w: plan.model(w).teach_inputs(w.part)),
        unpack(lambda w: plan.model(w).student_teacher()),
    output:
        f"{MODEL}/distilled/taught/{{part}}.parquet",
    log:
        f"{MODEL}/logs/teach_student/{{part}}.log",
    benchmark:
        f"{MODEL}/benchmarks/teach_student/{{part}}.tsv"
    params:
        settings=lambda w: plan.model(w).teach_settings(distilling=True),
