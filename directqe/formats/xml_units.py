"""What TMX and XLIFF share: streaming XML safely, unit by unit, and the text of a segment."""

import re
from abc import abstractmethod
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any, BinaryIO, ClassVar
from xml.parsers import expat

from lxml import etree

from directqe.errors import unexpected
from directqe.formats.lines import open_bytes
from directqe.formats.record import Annotatable, Place, Remarks
from directqe.formats.xml_editing import Editor, Unit
from directqe.text.markup import MARKUP

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
MAX_UNIT_BYTES = 10_000_000  # libxml2 has the same limit for one text
_CHUNK = 2**16
_CODES = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec"}  # they hold a native code, or stand for one
_PAIRED = {"g", "pc"}  # they hold text


class XmlDocument(Annotatable):
    root_name: ClassVar[str]
    unit_names: ClassVar[tuple[str, ...]]

    def units(self) -> Iterator[tuple[int, Any]]:
        """Each unit with its number. Its ancestors and any header stay in memory, and earlier units do not."""
        number, unit_tags, finished = 0, set[str](), list[Any]()
        for element in self._elements():
            if not unit_tags:
                root = self._checked_root(element)
                unit_tags = {sibling_tag(root, name) for name in self.unit_names}
            if element.tag in unit_tags:
                for earlier in finished:  # not sooner: the parser may still be adding text after the last element
                    earlier.getparent().remove(earlier)
                yield number, element
                number, finished = number + 1, [element]
            elif local_name(element) == "group":
                finished.append(element)

    def _elements(self) -> Iterator[Any]:
        """Each element, when its end has been read."""
        parser: Any = etree.XMLPullParser(("end",), resolve_entities=False, no_network=True, remove_comments=True)
        stretch = 0  # the bytes since the last unit
        try:
            with open_bytes(self.path) as file:
                while chunk := file.read(_CHUNK):
                    if (stretch := stretch + len(chunk)) > MAX_UNIT_BYTES:
                        raise unexpected(self.path, f"a unit in every {MAX_UNIT_BYTES:,} bytes", "a longer stretch")
                    parser.feed(chunk)
                    for _, element in parser.read_events():
                        stretch = 0 if local_name(element) in self.unit_names else stretch
                        yield element
            parser.close()
        except etree.XMLSyntaxError as error:
            raise unexpected(self.path, "well-formed XML", str(error).splitlines()[0]) from None

    def _checked_root(self, element: Any) -> Any:
        tree = element.getroottree()
        if (name := local_name(tree.getroot())) != self.root_name:
            raise unexpected(self.path, f"the root element <{self.root_name}>", f"<{name}>")
        if tree.docinfo.internalDTD is not None and tree.docinfo.internalDTD.entities():
            raise unexpected(self.path, "XML that declares no entities", "some")
        return tree.getroot()

    def place(self, element: Any) -> Place:
        return Place(self.path, element.sourceline)

    def copy(self, units: Container[int], outs: Sequence[BinaryIO]) -> None:
        self._edit(lambda unit: unit.content if unit.number in units else b"", outs[0])

    def annotate(self, remarks: Iterator[Remarks], out: BinaryIO) -> None:
        def edit(unit: Unit) -> bytes:
            own_remarks = next(remarks, [])
            return self.annotated(unit, own_remarks) if unit.element.children else unit.content

        self._edit(edit, out)

    @abstractmethod
    def annotated(self, unit: Unit, remarks: Remarks) -> bytes: ...

    def _edit(self, edit: Callable[[Unit], bytes], out: BinaryIO) -> None:
        editor = Editor(self.unit_names, edit, out)
        with open_bytes(self.path) as file:
            try:
                while chunk := file.read(_CHUNK):
                    editor.feed(chunk)
                editor.feed(b"")
            except (expat.ExpatError, ValueError) as error:
                raise unexpected(self.path, "XML in UTF-8, UTF-16 or a single-byte encoding", error) from None


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def sibling_tag(element: Any, name: str) -> str:
    """The tag of an element called `name` in the namespace of `element`."""
    return f"{element.tag[: element.tag.rfind('}') + 1]}{name}"


def segment_text(element: Any) -> str:
    """The text, with each inline code as one word: its native form if that is a tag or a placeholder."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        parts += [_inline_text(child), child.tail or ""]
    return "".join(parts)


def _inline_text(element: Any) -> str:
    name = local_name(element)
    if not name:  # a processing instruction, or an entity of a DTD that is never loaded
        return element.text if element.tag is etree.Entity else ""
    if name == "cp":  # a character that XML can't hold, which is never a visible one
        return " "
    if name not in _CODES | _PAIRED:
        return "" if element.get("mtype") == "x-sdl-deleted" else segment_text(element)
    number = element.get("id") or element.get("startRef") or element.get("x") or element.get("i") or ""
    stand_in = name + re.sub(r"[^A-Za-z0-9_.-]", "", number)[:40]
    if name in _PAIRED:
        return f"<{stand_in}>{segment_text(element)}</{stand_in}>"
    native = "".join(element.itertext())
    return native if MARKUP.fullmatch(native) else f"<{stand_in}/>"
