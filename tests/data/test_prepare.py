import pytest

from directqe import DirectQEError
from directqe.config.loading import load_config
from directqe.data.prepare import prepare
from directqe.data.prepared import Prepared


@pytest.fixture
def run(write, tmp_path):
    def run(parallel, threads=1, settings=None, **splits):
        qe = {split: str(write(f"{split}.tsv", text)) for split, text in splits.items()}
        pair = {"name": "en-de", "parallel": [{"tsv": str(write("p.tsv", parallel))}], "qe": qe}
        config, out = load_config({"pairs": [pair], "prepare": settings or {}}), tmp_path / "data"
        prepare(
            pair=config.pairs[0],
            settings=config.prepare,
            seed=1,
            needs_parallel=True,
            downloads=tmp_path,
            out=out,
            threads=threads,
        )
        pairs = Prepared(out).examples("parallel") + Prepared(out).examples("held_out")
        return Prepared(out).manifest(), sorted(" ".join(each.src) for each in pairs), out

    return run


def test_each_kind_of_bad_pair_is_dropped_and_counted(run):
    lines = ["a\tA", "b\tB", "b\tB", "\tC", "", "d " * 101 + "\tD", "e\t" + "E " * 20, "In dev.\tX", "in test\tY"]
    summary, sources, _ = run(
        "\n".join(lines),
        train="src\tmt\tpe\nfrom train\tx\ty\nIn test!\tx\ty\n",
        dev="src\tmt\tpe\nin dev .\tx\ty\n",
        test="src\tmt\nin test\tx\n",
    )
    assert sources == ["a", "b", "from train"]
    assert summary["qe"] == {"train": 1, "dev": 1, "test": 1, "train_overlap": 1}
    dropped = {"empty": 2, "too_long": 1, "length_mismatch": 1, "overlap": 2, "duplicate": 1, "over_cap": 0}
    assert summary["parallel"] == {"read": 10, "kept": 2, "held_out": 1} | dropped


def test_with_no_dev_whole_sources_are_held_out_of_train_and_of_the_parallel_text(run):
    train = "src\tmt\tpe\n" + "".join(f"s{i % 20}\tm{i}\tp{i}\n" for i in range(40))
    summary, sources, out = run("", train=train)
    dev = {each.src[0] for each in Prepared(out).examples("dev")}
    assert (summary["dev"], len(dev), summary["qe"]["dev"]) == ("held out from train", 2, 4)
    assert not dev & {*sources, *(each.src[0] for each in Prepared(out).examples("train"))}


def test_a_cap_keeps_post_edits_first(run):
    qe = {"train": "src\tmt\tpe\nmine\tx\ty\n", "dev": "src\tmt\tpe\nd\tx\ty\n"}
    _, sources, _ = run("".join(f"s{i}\tt\n" for i in range(500)), settings={"max_pairs": 5}, **qe)
    assert len(sources) == 5 and "mine" in sources


def test_several_processes_give_the_result_of_one(run):
    parallel = "".join(f"s{i % 19000}\tt\n" for i in range(21_000))
    results = [(run(parallel, threads)[2] / "parallel.parquet").read_bytes() for threads in (1, 2)]
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("parallel", "splits", "message"),
    [
        ("a\tb\nc\n", {}, "line 2: expected 2 columns"),
        ("\n", {}, "usable parallel text"),
        ("a\tb\nc\td\n", {"train": "src\tmt\na\tb\n"}, "scores, tags or post-edits in the train split"),
    ],
)
def test_unusable_data_is_refused_and_nothing_is_written(run, tmp_path, parallel, splits, message):
    with pytest.raises(DirectQEError, match=message):
        run(parallel, **splits)
    assert not (tmp_path / "data").exists()
