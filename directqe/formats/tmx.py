"""TMX 1.4 translation memories, which may hold many languages."""

from collections.abc import Iterator, Sequence
from typing import Any

from directqe.errors import DirectQEError, unexpected
from directqe.formats.record import Cell, Place, Record, Remarks
from directqe.formats.xml_editing import Unit
from directqe.formats.xml_units import XML_LANG, XmlDocument, segment_text
from directqe.text.languages import best_matches, pair_name, standard_tag

Tags = Sequence[str | None]

_OUR_TYPE = "x-directqe-"  # TMX leaves types that start with x- to tools


class Tmx(XmlDocument):
    root_name, unit_names = "tmx", ("tu",)

    def records(self) -> Iterator[Record]:
        self.refuse_columns()
        for number, unit in self.units():
            if number == 0:
                header = unit.getroottree().find("{*}header")
                usual_source = None if header is None else header.get("srclang")
            record = Record(self.place(unit), number, unit, other=_properties(unit, number))
            try:
                self._fill(record, unit.findall("{*}tuv"), standard_tag(unit.get("srclang") or usual_source))
            except DirectQEError as fault:
                record.fault = fault
            yield record

    def annotated(self, unit: Unit, remarks: Remarks) -> bytes:
        """Properties stand before the variants."""
        tu = unit.element
        earlier = [prop for prop in tu.named("prop") if prop.attributes.get("type", "").startswith(_OUR_TYPE)]
        fields = [(name, value) for _, remark in remarks for name, value in remark.fields.items()]
        props = [
            tu.markup("prop", {"type": _OUR_TYPE + name}, str(value)) for name, value in fields if value is not None
        ]
        return unit.edited(earlier, props, next((tuv.start for tuv in tu.named("tuv")), tu.content_end))

    def _fill(self, record: Record, variants: list[Any], stated_source: str | None) -> None:
        """A side that the unit lacks is blank."""
        tags = [standard_tag(variant.get(XML_LANG) or variant.get("lang")) for variant in variants]
        source, target = self._sides(tags, stated_source, record.place)
        for role, side in (("src", source), ("mt", target)):
            text = "" if side is None else segment_text(variants[side].find("{*}seg"))
            record.cells[role] = Cell(text, record.place)
        if source is not None and target is not None:
            record.languages = tags[source], tags[target]
            self.say(f"translation units of {pair_name(record.languages)}")

    def _sides(self, tags: Tags, stated_source: str | None, place: Place) -> tuple[int | None, int | None]:
        """The variants in the languages that the user asked for. Else the file's own, and then the model's."""
        asked, usual = self.reading.languages, self.reading.model_languages
        source = _one_variant(asked[0] or stated_source or usual[0], tags, None, place)
        if source is None and tags and not (asked[0] or stated_source):
            source = 0
        others = [number for number in range(len(tags)) if number != source]
        if asked[1]:
            return source, _one_variant(asked[1], tags, source, place)
        if len(others) <= 1:
            return source, next(iter(others), None)
        if (target := _one_variant(usual[1], tags, source, place)) is None:
            raise _many_languages(tags, place)
        return source, target


def _one_variant(language: str | None, tags: Tags, taken: int | None, place: Place) -> int | None:
    free = [None if number == taken else tag for number, tag in enumerate(tags)]
    matches = best_matches(language, free) if language else []
    if len(matches) > 1:
        raise _many_languages(tags, place)
    return next(iter(matches), None)


def _many_languages(tags: Tags, place: Place) -> DirectQEError:
    found = ", ".join(tag or "none" for tag in tags)
    advice = "Name the two in full, as in --pair en-pt_BR or a pair's `languages`."
    return unexpected(place, "one source and one translation", f"the languages {found}. {advice}")


def _properties(unit: Any, number: int) -> dict[str, str]:
    properties = {prop.get("type", "prop"): prop.text or "" for prop in unit.iterfind("{*}prop")}
    return {"id": unit.get("tuid", str(number + 1))} | {name: text for name, text in properties.items() if name != "id"}
