"""Where the data that a config names lies on disk, and the documents that it makes."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from directqe.config.loading import WORKFLOW_DIR
from directqe.config.pairs import Corpus, Location, NamedFiles, Pair, Unlabelled
from directqe.formats.aligned import AlignedFiles
from directqe.formats.opening import has_columns, is_prefix, open_labelled, open_table
from directqe.formats.record import PARALLEL, SCORING, TRAINING, Document, Reading
from directqe.storage import files_in, fingerprint


def download_name(location: Location) -> str | None:
    """The folder that `fetch` fills for a location, or None for a file that is read where it lies."""
    if not (location.is_remote or location.sha256 or location.member):
        return None
    return fingerprint(location.url, location.sha256, bool(location.member))[:16]


def local_path(location: Location, downloads: Path) -> Path:
    """Where the location's file or WMT prefix is, once fetched."""
    if name := download_name(location):
        return downloads / name / (location.member or file_name(location))
    return WORKFLOW_DIR / location.url if _is_shipped(location) else Path(location.url).expanduser()


def _is_shipped(location: Location) -> bool:
    """Whether this names the sample that comes with directqe, which is found from any folder."""

    def exists_in(folder: Path) -> bool:
        return any((folder / f"{location.url}{ending}").exists() for ending in ("", ".src"))

    if not location.url.startswith("sample/") or not exists_in(WORKFLOW_DIR):
        return False
    return Path.cwd().samefile(WORKFLOW_DIR) or not exists_in(Path.cwd())


def file_name(location: Location) -> str:
    return Path(urlsplit(location.url).path if location.is_remote else location.url).name or "download"


def data_files(pair: Pair, location: Location, downloads: Path) -> list[Path]:
    """The files that a location stands for: itself, those of a WMT prefix, or those in a folder."""
    path = local_path(location, downloads)
    if any(location in parts for parts in pair.qe.splits.values()) and is_prefix(path):
        return list(open_labelled(path, Reading()).paths)
    return files_in(path) if path.is_dir() else [path]


def open_part(pair: Pair, part: Location | NamedFiles, downloads: Path) -> Document:
    """One table, WMT prefix or set of named files of a split. The pair's choice of columns is for its tables alone."""
    reading = Reading(TRAINING, {}, pair.qe.encoding, pair.locales)
    if isinstance(part, NamedFiles):
        return AlignedFiles({role: local_path(location, downloads) for role, location in part.by_role.items()}, reading)
    path = local_path(part, downloads)
    score_columns = {role: scale.column for role, scale in pair.qe.scales.items() if scale.column}
    columns = (pair.qe.columns if has_columns(path) else {}) | part.columns
    return open_labelled(path, replace(reading, columns=columns, usual_names=score_columns))


def open_corpus(pair: Pair, corpus: Corpus | Unlabelled, downloads: Path) -> Document:
    purpose, references = (PARALLEL, corpus.tgt) if isinstance(corpus, Corpus) else (SCORING, None)
    if corpus.table:
        reading = Reading(purpose, corpus.columns | corpus.table.columns, corpus.encoding, pair.locales)
        return open_table(local_path(corpus.table, downloads), reading)
    given = {"src": corpus.src, "ref": references, "mt": corpus.mt}
    files = {role: local_path(location, downloads) for role, location in given.items() if location}
    return AlignedFiles(files, Reading(purpose, corpus.columns, corpus.encoding, pair.locales))
