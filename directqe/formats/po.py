"""gettext PO catalogues. An entry with plural forms has a record for each."""

import gettext
import re
import tempfile
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import polib

from directqe.errors import unexpected
from directqe.formats.lines import open_bytes, sound_lines, write_originals
from directqe.formats.record import Annotatable, Cell, Place, Record, Remarks
from directqe.text.languages import pair_name, standard_tag

_OUR_COMMENT = "# directqe: "


class Po(Annotatable):
    def records(self) -> Iterator[Record]:
        self.refuse_columns()
        catalogue, _, originals = self._read()
        stated = (catalogue.metadata.get(key, "").split("@")[0] for key in ("X-Source-Language", "Language"))
        source_language, target_language = map(standard_tag, stated)
        self.say(f"entries of {pair_name((source_language, target_language))}")
        singular = _singular_form(catalogue.metadata.get("Plural-Forms", ""))
        for unit, (entry, original) in enumerate(zip(catalogue, originals, strict=True)):
            place = Place(self.path, max(entry.linenum or 0, 1))
            for form, source, translation in _forms(entry, singular):
                texts = {"src": source, "mt": translation, "ref": "" if entry.fuzzy else translation}
                cells = {role: Cell(text, place) for role, text in texts.items()}
                other = {"line": place.number, "context": entry.msgctxt, "plural_form": form, "fuzzy": entry.fuzzy}
                yield Record(place, unit, original, cells, other, (source_language, target_language), mt_is_target=True)

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        _, head, originals = self._read()
        entries = (original for unit, original in enumerate(originals) if unit in units)
        write_originals(chain([head], entries), outs[0], self._encoding())

    def annotate(self, remarks: Iterator[Remarks], out: BinaryIO) -> None:
        _, head, originals = self._read()
        entries = (_annotated(original, next(remarks, [])) for original in originals)
        write_originals(chain([head], entries), out, self._encoding())

    def _read(self) -> tuple[polib.POFile, str, list[str]]:
        """The catalogue, its header as it came, and each of its entries as it came."""
        lines = list(sound_lines(self.path, self._encoding()))
        with tempfile.TemporaryDirectory() as folder:
            # polib takes a file: given text, it would end lines at U+2028 too.
            plain = Path(folder, "plain.po")
            plain.write_text("".join(line.text.replace("\r", " ") + "\n" for line in lines), "utf-8")
            try:
                catalogue = polib.pofile(str(plain), encoding="utf-8")
            except (OSError, ValueError) as error:
                raise unexpected(self.path, "a PO catalogue", str(error).replace(f"{plain} ", "")) from None
        starts = [max(entry.linenum or 0, 1) - 1 for entry in catalogue]
        bounds = zip([0, *starts], [*starts, len(lines)], strict=True)
        head, *originals = ("".join(line.original for line in lines[start:stop]) for start, stop in bounds)
        return catalogue, head, originals

    def _encoding(self) -> str:
        """The one that the user gave, or else the header's."""
        with open_bytes(self.path) as file:
            stated = re.search(rb"Content-Type:[^\n]*charset=(?!CHARSET)([\w-]+)", file.read(2**16))
        return stated[1].decode() if stated and self.reading.encoding == "utf-8" else self.reading.encoding


def _annotated(entry: str, remarks: Remarks) -> str:
    """With a translator's comment for each form, and marked as fuzzy if one is critical or is to be reviewed."""
    mark, line_end = "\ufeff" * entry.startswith("\ufeff"), "\r\n" if "\r\n" in entry else "\n"
    entry, comments = re.sub(rf"(?m)^{_OUR_COMMENT}.*\n", "", entry.removeprefix(mark)), ""
    for record, remark in remarks:
        form = record.other["plural_form"]
        comments += f"{_OUR_COMMENT}{'' if form is None else f'form {form}: '}{remark}{line_end}"
    if any((remark.critical or remark.verdict == "review") and not record.other["fuzzy"] for record, remark in remarks):
        entry, had_flags = re.subn(r"(?m)^#,", "#, fuzzy,", entry, count=1)
        if not had_flags:
            entry = re.sub(r"(?m)^(?=#\||[ \t]*msg)", f"#, fuzzy{line_end}", entry, count=1)
    return mark + comments + entry


def _forms(entry: polib.POEntry, singular: int | None) -> Iterator[tuple[int | None, str, str]]:
    """The number, the source and the translation of each form."""
    if entry.obsolete:
        return
    if not entry.msgstr_plural:
        yield None, entry.msgid, entry.msgstr
    for form, translation in sorted(entry.msgstr_plural.items()):
        yield form, entry.msgid if form == singular else entry.msgid_plural, translation


def _singular_form(plural_forms: str) -> int | None:
    """The form that translates `msgid`: the one for a count of 1, unless it serves for all counts."""
    if re.search(r"nplurals\s*=\s*1\b", plural_forms):
        return None
    with suppress(ValueError, TypeError, ArithmeticError):
        return int(gettext.c2py(re.split(r"\bplural\s*=", plural_forms)[-1].strip("; "))(1))
    return 0
