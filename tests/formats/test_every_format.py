"""What holds for every format."""

import gzip
import io
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from directqe import DirectQEError
from directqe.formats.opening import open_table
from directqe.formats.record import Reading
from tests.formats.samples import ENDINGS, save

TEXT = st.text(st.sampled_from(list("a\"',;\t \n\\&<>#中é😀")), max_size=8).map(lambda text: f"x{text}y")
ROWS = st.lists(st.tuples(TEXT, TEXT | st.just("")), min_size=1, max_size=5).map(
    lambda pairs: [(f"n{number}", *pair) for number, pair in enumerate(pairs)]
)
pytestmark = pytest.mark.parametrize("ending", ENDINGS)


def rows_of(path):
    records = open_table(path, Reading())
    return [(row.other.get("id") or row.other["context"], row.text("src"), row.text("mt")) for row in records]


def copy(path, units):
    open_table(path, Reading()).copy(units, [out := io.BytesIO()])
    return out.getvalue()


@settings(max_examples=25)
@given(ROWS, st.sets(st.integers(0, 4)))
def test_any_rows_come_back_as_saved_and_any_part_of_them_can_be_copied(tmp_path_factory, ending, rows, units):
    path = save(tmp_path_factory.getbasetemp() / f"rows.{ending}", rows)
    assert rows_of(path) == rows
    if ending not in ("parquet", "xlsx"):
        assert copy(path, range(5)) == path.read_bytes()
    path.write_bytes(copy(path, units | {0}))
    assert rows_of(path) == [row for number, row in enumerate(rows) if number in units | {0}]


def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, ending):
    path = save(tmp_path / f"rows.{ending}", [(str(number), "Größe", "size") for number in range(20)])
    whole, chance, refused = path.read_bytes(), random.Random(1), 0
    for _ in range(60):
        place = chance.randrange(len(whole))
        path.write_bytes(whole[:place] + chance.choice([b"", chance.randbytes(3) + whole[place + 3 :]]))
        try:
            list(open_table(path, Reading()))
        except DirectQEError as error:
            assert path.name in str(error)
            refused += 1
    assert refused > 10


def test_a_missing_file_is_named(tmp_path, ending):
    with pytest.raises(DirectQEError, match=rf"gone\.{ending}.*[Nn]o such file"):
        list(open_table(tmp_path / f"gone.{ending}", Reading()))


def test_a_compressed_file_gives_the_plain_files_rows(tmp_path, write, ending):
    path = save(tmp_path / f"rows.{ending}", [("1", "a", "b")])
    assert rows_of(write(f"rows.{ending}.gz", gzip.compress(path.read_bytes()))) == [("1", "a", "b")]
