"""`predict` as a part of another program: a gate for CI, and a pipe that stays open."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.formats.samples import save
from tests.running import DIRECTQE, STORED_RUN, directqe

MODEL = STORED_RUN / "results/en-de/model"


def test_the_gate_names_each_critical_segment_and_still_writes_the_results(tmp_path, command):
    save(tmp_path / "de.po", [("a", "one", "eins"), ("b", "two %s", "zwei")])
    line = (tmp_path / "de.po").read_text().split("\n").index('msgctxt "b"') + 1
    done = directqe("predict", MODEL, "--table", "de.po", "--fail-on-critical", "--out", "o.jsonl", check=False)
    assert done.returncode == 3 and len((tmp_path / "o.jsonl").read_text().splitlines()) == 2
    assert done.stderr.splitlines()[-1:] == [
        f"de.po, line {line}: critical. The placeholder %s is missing from the translation."
    ]
    save(tmp_path / "de.po", [("a", "one", "eins")])
    command("predict MODEL --table de.po --fail-on-critical")


@pytest.mark.parametrize("header", ["", "mt\tsrc\n"])
def test_a_line_in_an_open_pipe_is_answered_and_a_fault_ends_it_cleanly(header):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen([DIRECTQE, "predict", MODEL], text=True, bufsize=1, **pipes) as process,
    ):
        try:
            process.stdin.write(header)
            for word in ("one", "two"):
                process.stdin.write(f"{word}\t{word}\n")
                assert json.loads(pool.submit(process.stdout.readline).result(120))["src"] == word
            process.stdin.write("a\tb\tc\n")
            assert process.wait(120) == 1 and "expected 2 columns" in process.stderr.read().splitlines()[-1]
        finally:
            process.kill()
