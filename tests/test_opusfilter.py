from opusfilter.opusfilter import OpusFilter

import directqe
from tests import toy
from tests.running import STORED_RUN

MODEL = STORED_RUN / "results/en-de/model"


def test_opusfilter_loads_the_filter_from_its_config_and_splits_a_corpus(tmp_path):
    sound = [(src, mt) for src, mt, _ in toy.triples(60, 2)]
    pairs = [("one 45", "eins 54"), ("one", ""), ("one " * 2001, "eins"), *sound]
    for name, lines in zip(("in.en", "in.de"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("".join(f"{line.strip()}\n" for line in lines))
    filters = [{"DirectQEFilter": {"model": str(MODEL), "threshold": 0.2}, "module": "directqe.opusfilter"}]
    common = {"inputs": ["in.en", "in.de"], "filters": filters}
    steps = [
        {"type": "filter", "parameters": common | {"outputs": ["good.en", "good.de"]}},
        {"type": "filter", "parameters": common | {"outputs": ["rest.en", "rest.de"], "filterfalse": True}},
        {"type": "score", "parameters": common | {"output": "scores.jsonl"}},
    ]
    OpusFilter({"common": {"output_directory": str(tmp_path)}, "steps": steps}).execute_steps()
    passed = [row["mt"] for row in directqe.load(MODEL).predict(sound, threshold=0.2) if row["verdict"] == "pass"]
    good, rest, scores = ((tmp_path / name).read_text().splitlines() for name in ("good.de", "rest.de", "scores.jsonl"))
    assert good == passed and 0 < len(good) < len(sound)
    assert rest[:3] == ["eins 54", "", "eins"] and len(good) + len(rest) == len(scores) == len(pairs)
