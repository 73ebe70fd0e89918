"""What is checked of a document before the model loads, so that a fault in it shows at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from directqe.errors import DirectQEError
from directqe.formats.record import Document, Reading, Record
from directqe.text.languages import Languages, first_known, pair_name, same_pair
from directqe.text.scripts import SAMPLE_PAIRS, check_sides
from directqe.text.words import MAX_WORDS, checked_tokenize


def languages_of(record: Record, reading: Reading) -> Languages:
    """By which its text is tokenised: the user's, or else the file's, or else the model's."""
    return first_known(reading.languages, record.languages, reading.model_languages)


def check_first_records(records: Sequence[Record], reading: Reading) -> None:
    if records:
        languages = languages_of(records[0], reading)
        pairs = [(row.text("src"), row.text("mt")) for row in records if languages_of(row, reading) == languages]
        check_sides(pairs, languages, records[0].place.file)


def within_limits(document: Document, tokenized: bool) -> Iterator[Record]:
    """The records, with a fault on each that is too long to score."""
    for record in document.records():
        for role, language in zip(("src", "mt"), languages_of(record, document.reading), strict=True):
            record.fault = record.fault or length_fault(record.text(role), language, tokenized, record.where(role))
        yield record


def length_fault(text: str, language: str | None, tokenized: bool, where: object) -> DirectQEError | None:
    try:
        if len(text) > MAX_WORDS:  # a shorter text can't hold too many words
            checked_tokenize(text, language, tokenized, where)
    except DirectQEError as fault:
        return fault
    return None


@dataclass
class Survey:
    rows: int = 0
    blank: int = 0  # rows with no source or no translation
    odd: int = 0
    first_fault: DirectQEError | None = None
    other_columns: dict[str, set[type]] = field(default_factory=dict)  # with the types of their values

    def add(self, record: Record) -> None:
        self.rows += 1
        self.odd += bool(record.fault)
        self.blank += not record.fault and is_blank(record)
        self.first_fault = self.first_fault or record.fault
        for name, value in record.other.items():
            is_too_long = isinstance(value, int) and abs(value) > 2**53  # for a column of numbers to hold exactly
            self.other_columns.setdefault(name, set()).add(str if is_too_long else type(value))


def is_blank(record: Record) -> bool:
    return not (record.has("src") and record.has("mt"))


def survey(document: Document, tokenized: bool, odd_rows_allowed: bool = False) -> Survey:
    """Read the whole document once."""
    found, first = Survey(), list[Record]()
    for record in within_limits(document, tokenized):
        if record.fault and not odd_rows_allowed:
            raise record.fault
        found.add(record)
        if len(first) < SAMPLE_PAIRS and not record.fault:
            first.append(record)
    if 2 * found.odd > found.rows - found.blank:
        raise DirectQEError(f"{found.odd:,} of {found.rows:,} rows can't be read. The first: {found.first_fault}")
    check_first_records(first, document.reading)
    learned = document.reading.model_languages
    if first and not same_pair(stated := languages_of(first[0], document.reading), learned):
        document.say(f"this is {pair_name(stated)}, and the model has learned {pair_name(learned)}")
    return found
