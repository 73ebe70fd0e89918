import re
import shutil
from dataclasses import replace

import pytest

from directqe.data.parquet import write_examples
from directqe.data.prepared import Prepared
from directqe.report.page import write_report
from tests.report.browser import in_browser, needs_browser
from tests.running import snakemake


def test_the_page_is_self_contained_and_has_every_part(results):
    page = (results / "report.html").read_text("utf-8")
    assert not re.search(r'(src|href)="(?!data:)', page)
    assert len(re.findall("<figcaption>", page)) == 8
    assert "all words BAD, gaps OK" in page and page.count('lang="zh"') == 300 and "<mark>" in page
    assert page.index("What can skip post-editing") < page.index("<h2>Scores") and "post-edit</span>" in page


def test_users_text_stays_text(results, tmp_path):
    shutil.copytree(results / "data", tmp_path / "data")
    test = Prepared(results / "data").examples("test")
    hostile = [replace(each, src=["<script>x</script>{{7*7}}", *each.src[1:]]) for each in test]
    write_examples(tmp_path / "data/test.parquet", hostile)
    inputs = {"evaluation": results / "eval.json", "predictions": results / "predictions", "model": results / "model"}
    write_report(
        **inputs,
        prepared=tmp_path / "data",
        dev=[results / "data/dev.parquet"],
        datasets=[],
        trained=[],
        benchmarks=[],
        out=tmp_path / "page",
    )
    page = (tmp_path / "page").read_text("utf-8")
    assert "&lt;script&gt;x&lt;/script&gt;{{7*7}}" in page and page.count("<script>") == 1


@pytest.mark.slow
@needs_browser
def test_a_click_sorts_the_sentences_in_a_browser(results, write, tmp_path):
    click = '<script>document.querySelectorAll("th button")[2].click()</script>'
    page = write("page.html", (results / "report.html").read_text("utf-8") + click)
    shown = in_browser(page, tmp_path)
    gold = [float(score) for score in re.findall(r"<tr><td>\d+</td><td>[\d.]+</td><td>([\d.]+)", shown)]
    assert len(gold) == 100 and gold == sorted(gold, reverse=True)


@pytest.mark.slow
def test_snakemakes_own_report_holds_ours(offline, tmp_path):
    snakemake(offline, "--report", tmp_path / "run.html", "--configfile", "configs/offline.yaml")
    assert "report.html" in (tmp_path / "run.html").read_text("utf-8")
