rule write_report:
    """One self-contained page: scores, curves, and sentences with their errors marked."""
    input:
        unpack(plan.report_inputs),
    output:
        report(f"{PAIR}/report.html", category="{pair}", labels={"result": "report"}),
    log:
        f"{PAIR}/logs/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=settings("report"),
    script:
        "../workflow_scripts/report.py"
