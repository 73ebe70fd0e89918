"""The command line and the real Snakemake, as users start them."""

import re
import subprocess
import sys
import time
from pathlib import Path

DIRECTQE = Path(sys.executable).with_name("directqe")
STORED_RUN = Path(__file__).with_name("stored") / "1/run"  # of version 0.1, on the toy pair


def directqe(*arguments, check=True, **options):
    done = subprocess.run([DIRECTQE, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def snakemake(folder, *arguments, **options):
    done = directqe("run", *arguments, cwd=folder, **options)
    done.log = done.stdout + done.stderr
    return done


def planned(folder, *arguments):
    """How many jobs of each rule a run would start."""
    log = snakemake(folder, "--dry-run", *arguments).log
    assert "Job stats" in log or "Nothing to be done" in log, log
    jobs = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", log, re.MULTILINE)}
    return {rule: count for rule, count in jobs.items() if rule not in ("all", "total")}


def start(folder, *arguments):
    with (folder / "run.log").open("a") as log:
        return subprocess.Popen(
            [DIRECTQE, "run", *arguments], cwd=folder, stdout=log, stderr=log, start_new_session=True
        )


def wait_for(condition, process, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process.poll() is None, "the run ended first"
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.005)
