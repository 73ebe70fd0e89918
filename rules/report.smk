rule write_report:
    """One self-contained page: scores, curves, and sentences with their errors marked."""
    input:
        unpack(lambda w: plan.model(w).report_inputs()),
    output:
        report(f"{MODEL}/report.html", category="{model}", labels={"result": "report"}),
    log:
        f"{MODEL}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=settings("report"),
    script:
        "../workflow_scripts/report.py"
