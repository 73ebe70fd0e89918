"""XLIFF 1.2 and 2.x. A finished target beside the MT that it was made from is a post-edit."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, takewhile
from typing import Any, BinaryIO, NamedTuple

from directqe.formats.record import Cell, Record, Remarks
from directqe.formats.xml_editing import Unit
from directqe.formats.xml_units import XML_LANG, XmlDocument, local_name, segment_text
from directqe.text.languages import Languages, pair_name, standard_tag

_FINISHED = {"translated", "reviewed", "signed-off", "final"}
_SAYS_MT = re.compile(r"(?<![a-z])n?mt(?![a-z])|machine|deepl|google|microsoft|amazon|systran|modernmt", re.IGNORECASE)
_SAYS_MEMORY = re.compile(r"(?<![a-z])tm(?![a-z])|memory|fuzzy", re.IGNORECASE)


class _Segment(NamedTuple):
    id: str
    element: Any
    source: str
    target: str
    state: str
    is_finished: bool
    mt: str  # that the file has beside the target, if any


class Xliff(XmlDocument):
    root_name, unit_names = "xliff", ("trans-unit", "unit")

    def records(self) -> Iterator[Record]:
        scores_targets = self.reading.columns == {"mt": "target"}
        if not scores_targets:
            self.refuse_columns()
        for number, unit in self.units():
            languages = _languages(unit)
            self.say(f"units of {pair_name(languages)}")
            for segment in _segments_1(unit) if local_name(unit) == "trans-unit" else _segments_2(unit):
                record = Record(self.place(segment.element), number, unit, languages=languages)
                self._fill(record, segment._replace(mt="") if scores_targets else segment)
                yield record

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        """In XLIFF 2, a `file` must hold a unit or a group. One that loses all its units gets an empty group."""
        replaced = set(self._last_units_of_emptied_files(units))

        def edit(unit: Unit) -> bytes:
            if unit.number in replaced:
                return unit.element.markup("group", {"id": "directqe-empty"}, "").encode(unit.encoding)
            return unit.content if unit.number in units else b""

        self._edit(edit, outs[0])

    def _last_units_of_emptied_files(self, kept: Container[int]) -> Iterator[int]:
        of_version_2 = takewhile(lambda numbered: local_name(numbered[1]) == "unit", self.units())
        for _, in_file in groupby(of_version_2, lambda numbered: next(numbered[1].iterancestors("{*}file"), None)):
            is_emptied = True
            for number, _ in in_file:
                is_emptied = is_emptied and number not in kept
            if is_emptied:
                yield number

    def annotated(self, unit: Unit, remarks: Remarks) -> bytes:
        texts = [_subject(record) + str(remark) for record, remark in remarks]
        return (_with_notes_1 if unit.element.name == "trans-unit" else _with_notes_2)(unit, texts)

    def _fill(self, record: Record, segment: _Segment) -> None:
        finished = segment.target if segment.is_finished else ""
        texts = {"src": segment.source, "mt": segment.target, "ref": finished}
        record.other = {"id": segment.id, "file": _file_name(record.original), "state": segment.state}
        record.mt_is_target = not segment.mt or (not segment.is_finished and bool(segment.target.strip()))
        if not record.mt_is_target:
            texts |= {"mt": segment.mt, "pe": finished, "ref": ""}
            record.other["target"] = segment.target
            self.say("where a unit has MT beside its target, that is the mt (--columns mt=target takes the target)")
        record.cells = {role: Cell(text, record.place) for role, text in texts.items()}


def _subject(record: Record) -> str:
    """Of a note, unless it is the target of the whole unit."""
    segment = record.other["id"].removeprefix(record.original.get("id", ""))[1:]
    names = [segment and f"segment {segment}", "" if record.mt_is_target else "the MT beside the target"]
    return "".join(f"{name}: " for name in names if name)


def _with_notes_1(unit: Unit, texts: list[str]) -> bytes:
    """Notes follow the source and the target."""
    element = unit.element
    earlier = [note for note in element.named("note") if note.attributes.get("from") == "directqe"]
    later = (child.start for child in element.children if child.name not in ("source", "seg-source", "target"))
    notes = [element.markup("note", {"from": "directqe", "annotates": "target"}, text) for text in texts]
    return unit.edited(earlier, notes, next(later, element.content_end))


def _with_notes_2(unit: Unit, texts: list[str]) -> bytes:
    """Notes share one element, which can't be empty, and stands before all else of XLIFF's core."""
    element = unit.element
    notes = [element.markup("note", {"category": "directqe", "appliesTo": "target"}, text) for text in texts]
    for group in element.named("notes"):
        earlier = [note for note in group.children if note.attributes.get("category") == "directqe"]
        if len(earlier) < len(group.children):
            return unit.edited(earlier, notes, group.content_end)
    groups = [f"<{element.prefix}notes>{''.join(notes)}</{element.prefix}notes>"] if notes else []
    core = (child.start for child in element.children if child.name)
    return unit.edited(element.named("notes"), groups, next(core, element.content_end))


def _languages(unit: Any) -> Languages:
    stated = {key: value for ancestor in unit.iterancestors() for key, value in ancestor.items()}
    target = unit.find("{*}target")
    own_target = None if target is None else target.get(XML_LANG)
    return (
        standard_tag(stated.get("srcLang") or stated.get("source-language")),
        standard_tag(stated.get("trgLang") or stated.get("target-language") or own_target),
    )


def _file_name(unit: Any) -> str:
    return next((file.get("original") or file.get("id", "") for file in unit.iterancestors("{*}file")), "")


def _segments_1(unit: Any) -> Iterator[_Segment]:
    """The whole unit or, if both sides are segmented, each of its segments."""
    target, name = unit.find("{*}target"), unit.get("id", "")
    stated = {} if target is None else target.attrib
    state, is_raw_mt = stated.get("state", ""), "mt" in stated.get("state-qualifier", "").split("-")
    is_finished = state in _FINISHED or (not state and unit.get("approved") != "no")
    is_finished = unit.get("approved") == "yes" or state in ("final", "signed-off") or (is_finished and not is_raw_mt)
    sources, targets = _marked_segments(unit.find("{*}seg-source")), _marked_segments(target)
    if not (sources and targets):
        sources, targets = {None: unit.find("{*}source")}, {None: target}
    for mid, element in sources.items():
        source, own_name = segment_text(element), name if mid is None else f"{name}/{mid}"
        mt = _proposed_mt(unit, mid if len(sources) > 1 else None, source) or _proposed_mt(unit, mid, source)
        place = unit if mid is None else element
        yield _Segment(own_name, place, source, segment_text(targets.get(mid)), state, is_finished, mt)


def _marked_segments(element: Any) -> dict[str | None, Any]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _proposed_mt(unit: Any, mid: str | None, source: str) -> str:
    """The first `alt-trans` that says it is MT, or else the first that shows no sign of a translation memory."""
    unnamed = []
    for proposal in unit.iterfind("{*}alt-trans"):
        target = proposal.find("{*}target")
        if target is None or proposal.get("mid") != mid or not _has_source(proposal, source):
            continue
        about = " ".join([*proposal.values(), target.get("state-qualifier", "")])
        if _SAYS_MT.search(about):
            return segment_text(target)
        is_proposal = proposal.get("alttranstype", "proposal") == "proposal"
        if is_proposal and not _SAYS_MEMORY.search(about) and not proposal.get("match-quality"):
            unnamed.append(segment_text(target))
    return next(iter(unnamed), "")


def _segments_2(unit: Any) -> Iterator[_Segment]:
    segments = unit.findall("{*}segment")
    matches = [match for match in unit.iterfind("{*}matches/{*}match") if match.get("type") == "mt"]
    for number, segment in enumerate(segments, start=1):
        source, target = segment_text(segment.find("{*}source")), segment_text(segment.find("{*}target"))
        own_ids = {element.get("id") for element in segment.iter("{*}segment", "{*}mrk", "{*}sm")}
        own_matches = (
            match
            for match in matches
            if (len(segments) == 1 or re.split("[#=/]", match.get("ref", ""))[-1] in own_ids)
            and _has_source(match, source)
        )
        mt = next((segment_text(match.find("{*}target")) for match in own_matches), "")
        # No state means `initial`, but most files never set one. A copy of the MT then shows no one's work.
        state = segment.get("state", "")
        is_finished = state in _FINISHED or (not state and target != mt)
        name = unit.get("id", "") + (f"/{segment.get('id', number)}" if len(segments) > 1 else "")
        yield _Segment(name, segment, source, target, state, is_finished, mt)


def _has_source(proposal: Any, source: str) -> bool:
    """Whether it translates this source, and not a part of it or one like it."""
    proposal_source = proposal.find("{*}source")
    return proposal_source is None or segment_text(proposal_source).split() == source.split()
