import hashlib
import io
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from directqe import DirectQEError
from directqe.config.pairs import Location
from directqe.data.fetch import fetch

SHA256 = hashlib.sha256(b"a\tb\n").hexdigest()


class Handler(SimpleHTTPRequestHandler):
    """`?busy=N` fails the first N requests: by turns with 503, and by breaking off."""

    def do_GET(self):
        self.server.requests += 1
        if self.server.requests > int(self.path.partition("busy=")[2] or 0):
            return super().do_GET()
        self.send_response(503 if self.server.requests % 2 else 200)
        self.send_header("Content-Length", "4")
        self.end_headers()


@pytest.fixture
def site(write, tmp_path, monkeypatch):
    monkeypatch.setattr("directqe.data.fetch.RETRY_SECONDS", (0, 0, 0))
    write("p.tsv", "a\tb\n")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_url_is_downloaded_and_checked(site, tmp_path):
    fetch(location=Location.model_validate(f"{site}/p.tsv#sha256={SHA256}"), out=tmp_path / "out")
    assert (tmp_path / "out/p.tsv").read_text() == "a\tb\n"


@pytest.mark.parametrize(("name", "message"), [("p.tsv", f"expected sha256 0{{64}}, found {SHA256}"), ("gone", "404")])
def test_a_failed_download_leaves_nothing(site, tmp_path, name, message):
    with pytest.raises(DirectQEError, match=message):
        fetch(location=Location(url=f"{site}/{name}", sha256="0" * 64), out=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["p.tsv"]


def test_the_mirror_stands_in_for_the_site(write, tmp_path):
    write("p.tsv", "a\tb\n")
    fetch(
        location=Location(url="https://raw.githubusercontent.com/p.tsv", sha256=SHA256),
        out=tmp_path / "out",
        mirror=str(tmp_path),
    )
    assert (tmp_path / "out/p.tsv").exists()


def test_archives_can_not_write_outside_their_folder(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as tar:
        tar.addfile(tarfile.TarInfo("../escaped"), io.BytesIO())
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as zipped:
        zipped.writestr("../escaped", "")
    with pytest.raises(DirectQEError, match="stays in its folder"):
        fetch(location=Location(url=str(tmp_path / "a.tar"), member="x"), out=tmp_path / "out")
    fetch(location=Location(url=str(tmp_path / "a.zip"), member="x"), out=tmp_path / "out")
    assert not (tmp_path / "escaped").exists()


def test_a_download_is_tried_again(site, tmp_path):
    fetch(location=Location(url=f"{site}/p.tsv?busy=3"), out=tmp_path / "out")
    assert (tmp_path / "out/p.tsv").read_text() == "a\tb\n"


@pytest.mark.parametrize("rest", ["p.tsv?token=hunter2&busy=9", "gone?token=hunter2", "p.tsv?token=hunter2"])
def test_no_message_holds_a_password_or_a_token(site, tmp_path, caplog, rest):
    caplog.set_level("INFO", "directqe")
    with pytest.raises(DirectQEError, match=site) as error:
        fetch(
            location=Location(url=f"{site.replace('//', '//me:hunter2@')}/{rest}", sha256="0" * 64),
            out=tmp_path / "out",
        )
    assert "hunter2" not in str(error.value) + caplog.text


@pytest.mark.parametrize("format", ["zip", "gztar", "xztar"])
def test_an_archive_that_is_corrupt_or_expands_hugely_is_refused(tmp_path, format):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a").write_bytes(bytes(20_000_000))
    archive = Path(shutil.make_archive(tmp_path / "a", format, tmp_path / "in"))
    with pytest.raises(DirectQEError, match="at most 200 times its size"):
        fetch(location=Location(url=str(archive), member="a"), out=tmp_path / "out")
    (tmp_path / "in/a").write_text(str(list(range(50_000))))
    whole = Path(shutil.make_archive(tmp_path / "a", format, tmp_path / "in")).read_bytes()
    archive.write_bytes(whole[:5000] + bytes(50) + whole[5050:])
    with pytest.raises(DirectQEError, match="a whole tar or zip archive"):
        fetch(location=Location(url=str(archive), member="a"), out=tmp_path / "out")
