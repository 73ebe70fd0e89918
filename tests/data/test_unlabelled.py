import pytest

from directqe import DirectQEError
from directqe.config.loading import load_config
from directqe.data.mix import mix
from directqe.data.prepare import prepare
from directqe.data.prepared import Prepared
from directqe.prediction.seen import are_seen, read_seen, write_seen
from directqe.targets import labelled_targets

ROWS = [("one", "eins"), ("two", "zwei"), ("three", "drei"), ("one", "eins"), ("blank", ""), ("In dev.", "x")]


@pytest.fixture
def prepared(write, tmp_path):
    def prepared(unlabelled, name="en-de", dev="in dev"):
        qe = {"dev": str(write("dev.tsv", f"src\tmt\tpe\n{dev}\tx\ty\n"))}
        pair = {"name": name, "parallel": [str(write("p.tsv", "a\tA\nb\tB\n"))], "unlabelled": unlabelled, "qe": qe}
        config, out = load_config({"pairs": [pair]}), tmp_path / name
        prepare(pair=config.pairs[0], settings=config.prepare, seed=1, needs_parallel=True, downloads=tmp_path, out=out)
        return Prepared(out)

    return prepared


@pytest.fixture
def table(write):
    """Its post-edits and scores are to be passed over."""
    return str(write("mt.tsv", "src\tmt\tpe\thter\n" + "".join(f"{src}\t{mt}\tgood\t0.5\n" for src, mt in ROWS)))


@pytest.mark.parametrize("is_table", [True, False])
def test_unlabelled_mt_is_cleaned_kept_out_of_dev_and_never_taken_for_a_reference(prepared, write, table, is_table):
    sources, translations = ("\n".join(side) for side in zip(*ROWS, strict=True))
    data = prepared([table if is_table else {"src": str(write("en", sources)), "mt": str(write("de", translations))}])
    rows = data.examples("unlabelled") + data.examples("unlabelled_held_out")
    assert sorted((*row.src, *row.mt) for row in rows) == sorted(ROWS[:3])
    assert not any(row.ref or labelled_targets(row) for row in rows)
    counts = {reason: count for reason, count in data.manifest()["unlabelled"].items() if count}
    assert counts == {"read": 6, "kept": 2, "held_out": 1, "duplicate": 1, "empty": 1, "overlap": 1}
    assert data.manifest()["parallel"]["read"] == 2


def test_a_mix_leaves_out_unlabelled_mt_of_another_pairs_dev_and_records_the_rest_as_seen(prepared, table, tmp_path):
    own = prepared([table])
    reserved, free = own.examples("unlabelled")
    pairs = {"en-de": own.folder, "en-nl": prepared([], "en-nl", dev=reserved.src[0]).folder}
    mix(name="all", pairs=pairs, trained_on=list(pairs), seed=1, out=tmp_path / "all")
    mixed = Prepared(tmp_path / "all")
    assert [row.src for row in mixed.examples("excluded")] == [reserved.src]
    assert mixed.manifest()["unlabelled"] == {"kept": 1}
    write_seen(tmp_path, mixed, None)
    assert are_seen([reserved.src, free.src], read_seen(tmp_path)).tolist() == [False, True]


@pytest.mark.parametrize("given", [{"src": "a"}, {"mt": "b"}, {"src": "a", "mt": "b", "table": "c"}, {}])
def test_unlabelled_mt_needs_both_sides_in_one_form(prepared, given):
    with pytest.raises(DirectQEError, match="give either src and mt, or table"):
        prepared([given])


def test_with_nothing_to_judge_and_no_other_source_of_errors_the_config_is_refused():
    with pytest.raises(DirectQEError, match="the pair en-zh needs `unlabelled`"):
        load_config({"pseudo": {"sources": [{"kind": "judged"}]}})


@pytest.mark.parametrize("text", ["", "src\tmt\n", "src\tmt\none\t\ntwo\t\n"])
def test_unlabelled_files_with_nothing_usable_are_refused(prepared, write, text):
    with pytest.raises(DirectQEError, match="usable sentences under `unlabelled`"):
        prepared([str(write("empty.tsv", text))])
