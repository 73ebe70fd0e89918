"""Parallel text from a program's gettext catalogues, in a folder or a zip archive such as a wheel."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from directqe.errors import unexpected
from directqe.formats.lines import check_expansion
from directqe.formats.po import Po
from directqe.formats.record import PARALLEL, Reading
from directqe.text.languages import base_language, best_matches, standard_tag

_LAYOUT = "*/LC_MESSAGES/*.po"  # under a folder that is named for its language


def read_catalogues(path: Path, locales: tuple[str, str]) -> list[tuple[str, str]]:
    """The messages that both languages have. English is that of the messages themselves."""
    source, target = (_translations(path, locale) if base_language(locale) != "en" else None for locale in locales)
    messages = [message for message in target or source or {} if source is None or message in source]
    return [(source[message] if source else message, target[message] if target else message) for message in messages]


def _translations(path: Path, locale: str) -> dict[str, str]:
    """By message. Several words that come back unchanged were left untranslated."""
    translations: dict[str, str] = {}
    for file in _catalogues(path, locale):
        for record in Po([file], Reading(PARALLEL)):
            message, translation = record.text("src"), record.text("ref")
            if record.has("ref") and (message != translation or len(message.split()) == 1):
                translations.setdefault(message, translation)
    if not translations:
        raise unexpected(path, f"translations in {_LAYOUT.replace('*', locale, 1)}", "none")
    return translations


def _catalogues(path: Path, locale: str) -> Iterator[Path]:
    if path.is_dir():
        yield from _of_locale(sorted(path.rglob(_LAYOUT)), locale)
        return
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            check_expansion(path, path.stat().st_size, sum(part.file_size for part in archive.filelist))
            members = [member for member in map(Path, sorted(archive.namelist())) if member.match(_LAYOUT)]
            yield from (Path(archive.extract(member.as_posix(), folder)) for member in _of_locale(members, locale))
    except zipfile.BadZipFile as error:
        raise unexpected(path, "a folder or a whole zip archive", error) from None


def _of_locale(files: list[Path], locale: str) -> list[Path]:
    return [files[place] for place in best_matches(locale, [standard_tag(file.parts[-3]) for file in files])]
