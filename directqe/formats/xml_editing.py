"""XML copied byte for byte, but for its units, which may be dropped or edited. lxml would respell all the rest."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO
from xml.parsers import expat
from xml.sax.saxutils import escape, quoteattr

_UTF16_STARTS = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


@dataclass(slots=True)
class Element:
    name: str  # with no prefix, or empty if it is of another namespace than the root
    prefix: str  # with its colon
    attributes: dict[str, str]
    start: int  # this and `content_end`, where the end tag starts, are offsets in the file's bytes
    content_end: int = 0
    children: list[Element] = field(default_factory=list)

    def named(self, *names: str) -> list[Element]:
        return [child for child in self.children if child.name in names]

    def markup(self, name: str, attributes: Mapping[str, str], text: str) -> str:
        """For a new element in the namespace of this one."""
        written = "".join(f" {key}={quoteattr(value)}" for key, value in attributes.items())
        return f"<{self.prefix}{name}{written}>{escape(text)}</{self.prefix}{name}>"


@dataclass
class Unit:
    number: int
    element: Element
    content: bytes  # with the space after it
    encoding: str

    def edited(self, removed: Iterable[Element], added: Sequence[str], before: int) -> bytes:
        """`added` is markup to put before an offset, indented as the unit's first child is."""
        text, first_child = self.content.decode(self.encoding), self._place(self.element.children[0].start)
        indent, place = text[len(text[:first_child].rstrip()) : first_child], len(text[: self._place(before)].rstrip())
        edits = [(place, place, "".join(indent + markup for markup in added))]
        for element in removed:
            content_end = self._place(element.content_end)
            end_tag = re.compile(rf"(</{re.escape(element.prefix + element.name)}\s*>)?").match(text, content_end)
            edits.append((len(text[: self._place(element.start)].rstrip()), end_tag.end() if end_tag else 0, ""))
        for start, stop, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[stop:]
        return text.encode(self.encoding, "xmlcharrefreplace")

    def _place(self, offset: int) -> int:
        return len(self.content[: offset - self.element.start].decode(self.encoding))


class Editor:
    """Writes what it is fed, with `edit`'s result in place of each unit."""

    def __init__(self, unit_names: Sequence[str], edit: Callable[[Unit], bytes], out: BinaryIO) -> None:
        self._unit_names, self._edit, self._out = unit_names, edit, out
        self._pending, self._done = bytearray(), 0  # the bytes that are not yet written, and their offset
        self._namespace: str | None = None
        self._open: list[Element] = []  # the unit that is being read, and the elements in it
        self._finished: Element | None = None
        self._count, self._encoding = 0, "utf-8"
        self._parser = expat.ParserCreate(namespace_separator=" ")
        self._parser.namespace_prefixes = True
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        self._parser.DefaultHandler, self._parser.XmlDeclHandler = self._other, self._declaration

    def feed(self, chunk: bytes) -> None:
        """An empty chunk ends the file."""
        self._pending += chunk
        self._parser.Parse(chunk, not chunk)
        if not chunk:
            self._out.write(self._pending)

    def _declaration(self, _version: str, encoding: str | None, _standalone: int) -> None:
        self._encoding = encoding or self._encoding

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        namespace, name, *prefix = tag.split(" ") if " " in tag else ("", tag)
        if self._namespace is None:
            self._namespace = namespace
        name = name if namespace == self._namespace else ""
        element = Element(name, "".join(f"{part}:" for part in prefix), attributes, self._parser.CurrentByteIndex)
        if self._open:
            self._open[-1].children.append(element)
        else:
            self._write()
        if self._open or name in self._unit_names:
            self._open.append(element)

    def _end(self, _tag: str) -> None:
        if not self._open:
            self._write()
            return
        element = self._open.pop()
        element.content_end = self._parser.CurrentByteIndex
        if not self._open:
            self._finished = element

    def _other(self, text: str) -> None:
        if not self._open and text.strip():  # the space after a unit goes where the unit goes
            self._write()

    def _write(self) -> None:
        """All up to the current event."""
        count = self._parser.CurrentByteIndex - self._done
        content, self._done = bytes(self._pending[:count]), self._done + count
        del self._pending[:count]
        if self._finished:
            encoding = _UTF16_STARTS.get(content[:2], self._encoding)
            content = self._edit(Unit(self._count, self._finished, content, encoding))
            self._count, self._finished = self._count + 1, None
        self._out.write(content)
