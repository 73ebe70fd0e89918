import json
import re

import pytest
from lxml import html

from tests import toy
from tests.report.browser import in_browser, needs_browser

HOSTILE = "</script><img/src=x><!--"
ROWS = [*((src, mt) for src, mt, _ in toy.triples(150, 3)), (f"🙂 45 one {HOSTILE}", f"🙂 54 eins {HOSTILE}"), ("", "")]


@pytest.fixture
def page(command, write, tmp_path):
    write("job.tsv", "".join(f"{src}\t{mt}\n" for src, mt in ROWS))
    command("predict MODEL --table job.tsv --pair en-he --threshold 0.2 --out review.html")
    return (tmp_path / "review.html").read_text("utf-8")


def test_the_page_has_every_segment_worst_first_and_its_text_stays_text(page):
    assert HOSTILE not in page and not re.search(r'(src|href)="', page)
    worst, *others = json.loads(html.fromstring(page).get_element_by_id("segments").text)
    assert (worst["place"], worst["verdict"]) == ("line 151", "critical") and ["54", "critical"] in worst["mt"]
    assert "".join(text for text, _ in worst["mt"]) == ROWS[150][1]
    scores = [segment["score"] for segment in others]
    assert len(scores) == 150 and scores == sorted(scores, reverse=True)
    assert f"<b>{sum(segment['verdict'] == 'pass' for segment in others)} segments</b>" in page


@pytest.mark.slow
@needs_browser
@pytest.mark.parametrize(("field", "value"), [("verdict", "critical"), ("kind", "number"), ("search", "54 EINS")])
def test_each_filter_narrows_the_table_in_a_browser(page, write, tmp_path, field, value):
    choose = f'<script>form.{field}.value = "{value}"; form.dispatchEvent(new Event("input"))</script>'
    shown = html.fromstring(in_browser(write("page.html", page + choose), tmp_path))
    (row,) = shown.findall(".//tbody/tr")
    assert (row[4].text_content(), row[4].get("dir"), row[3].get("dir")) == (ROWS[150][1], "rtl", "ltr")
    assert shown.find(".//output").text.startswith("1 of 151 segments") and shown.find(".//img") is None
