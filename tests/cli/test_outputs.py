"""No command loses what the user has."""

import pytest
from xopen import xopen

from directqe import DirectQEError
from tests.running import STORED_RUN, directqe

LABEL, PREDICT = "label --mt a.mt --pe a.pe --language de --out", "predict MODEL --src a.en --mt a.mt --out"


@pytest.fixture(autouse=True)
def files(write, tmp_path):
    """A function that gives all the files and their content."""
    for name, text in {"a.en": "X one", "a.mt": "X elf", "a.pe": "X eins", "x.words": "X", "dev.hter": "0.7"}.items():
        write(name, text + "\n")
    write("c.tsv", "X one\tX eins\n")
    return lambda: {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"{PREDICT} gold --format wmt", r"gold\.hter exists, and is not what `directqe predict` wrote"),
        (f"{PREDICT} a --format wmt", "the prefix of post-edits"),
        (f"{PREDICT} c.tsv", r"c\.tsv exists"),
        (f"{LABEL} dev", r"dev\.hter exists"),
        ("label --mt x.words --pe a.pe --out x --language de --force", "that of an input"),
        ("predict MODEL --tsv c.tsv --out hard.tsv --force", "that of an input"),
        ("predict MODEL --tsv c.tsv --out soft.tsv --force", "that of an input"),
        ("filter MODEL --src a.en --mt a.mt --share 1 --keep a --rest r", "that of an input"),
        ("filter MODEL --tsv c.tsv --share 1 --keep k.tsv --rest a.en/r.tsv", "the name of a file to write"),
        ("filter MODEL --tsv c.tsv --share 1 --keep k.csv --rest r.tsv", "copied as they are"),
        ("compare MODEL a.mt a.pe --src a.en --best dev.hter", "exists"),
    ],
)
def test_inputs_gold_labels_and_others_files_are_never_replaced(command, files, tmp_path, line, message):
    command(f"{LABEL} gold")
    (tmp_path / "hard.tsv").hardlink_to("c.tsv")
    (tmp_path / "soft.tsv").symlink_to("c.tsv")
    before = files()
    with pytest.raises(DirectQEError, match=message):
        command(line)
    assert files() == before


def test_redirected_standard_input_is_an_input_too(files, tmp_path):
    before, options = files(), ["--share", 0.5, "--keep", "c.tsv", "--rest", "r.tsv", "--force"]
    with (tmp_path / "c.tsv").open() as corpus:
        done = directqe("filter", STORED_RUN / "results/en-de/model", *options, stdin=corpus, cwd=tmp_path, check=False)
    assert done.returncode and "that of an input" in done.stderr and files() == before


def test_a_command_replaces_its_own_output_until_the_user_edits_it(command, write):
    command(f"{PREDICT} o.jsonl")
    command(f"{PREDICT} o.jsonl")
    path = write("o.jsonl", "checked by Ana")
    with pytest.raises(DirectQEError, match="--force"):
        command(f"{PREDICT} o.jsonl")
    command(f"{PREDICT} o.jsonl --force")
    assert "score" in path.read_text()


def test_links_are_followed_and_modes_kept(command, tmp_path):
    (real := tmp_path / "real.jsonl").touch(0o600)
    (tmp_path / "link.jsonl").symlink_to(real)
    command(f"{PREDICT} link.jsonl")
    assert (tmp_path / "link.jsonl").is_symlink() and real.stat().st_size and real.stat().st_mode & 0o777 == 0o600


def test_no_stale_sibling_stays(command, files):
    command(f"{LABEL} o")
    command("label --mt a.mt --pe a.pe --tokenized --out o")
    assert {name for name in files() if name.startswith("o.")} == {"o.hter", "o.tags"}


def test_a_late_failure_leaves_every_output_as_it_was(command, files, write):
    command(f"{LABEL} o")
    write("a.mt", "x\n" * 1000 + "y " * 2001), write("a.pe", "x\n" * 1001)
    before = files()
    with pytest.raises(DirectQEError, match="line 1001"):
        command(f"{LABEL} o")
    assert files() == before


@pytest.mark.parametrize(
    ("options", "name", "start"),
    [
        ("o.jsonl.zst", "o.jsonl.zst", b'{"score"'),
        ("o.tsv.BZ2", "o.tsv.BZ2", b"\xef\xbb\xbfscore"),
        ("o.parquet.xz", "o.parquet.xz", b"PAR1"),
        ("o.gz --format wmt", "o.tags.gz", b"OK"),
    ],
)
def test_outputs_are_compressed_as_named(command, tmp_path, options, name, start):
    command(f"{PREDICT} {options}")
    with xopen(tmp_path / name, "rb", format=name.split(".")[-1].lower(), threads=0) as file:
        assert file.read().startswith(start)
