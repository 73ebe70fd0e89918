import shutil
import zipfile

import pytest

from directqe.data.catalogues import read_catalogues
from directqe.errors import DirectQEError

MESSAGES = {
    "de": {"Save": "Speichern", "Log out": "Log out", "URL": "URL", "Open": ""},
    "pt_BR": {"Save": "Salvar", "Open": "Abrir"},
    "pt": {"Save": "Guardar"},
}


@pytest.fixture(params=["folder", "zip"])
def catalogues(request, tmp_path):
    for language, messages in MESSAGES.items():
        (folder := tmp_path / f"app/locale/{language}/LC_MESSAGES").mkdir(parents=True)
        (folder / "app.po").write_text("".join(f'msgid "{key}"\nmsgstr "{text}"\n\n' for key, text in messages.items()))
    app = tmp_path / "app"
    return app if request.param == "folder" else tmp_path / shutil.make_archive(app, "zip", app)


def test_any_two_languages_are_joined_by_their_messages(catalogues):
    assert read_catalogues(catalogues, ("en", "de")) == [("Save", "Speichern"), ("URL", "URL")]
    assert read_catalogues(catalogues, ("pt-BR", "en")) == [("Salvar", "Save"), ("Abrir", "Open")]
    assert read_catalogues(catalogues, ("de", "pt")) == [("Speichern", "Guardar")]


def test_a_missing_language_or_a_file_that_is_no_archive_is_named(catalogues, write):
    with pytest.raises(DirectQEError, match="fr/LC_MESSAGES"):
        read_catalogues(catalogues, ("en", "fr"))
    with pytest.raises(DirectQEError, match="a folder or a whole zip archive"):
        read_catalogues(write("de.po", 'msgid "a"'), ("en", "de"))


def test_an_archive_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "large.whl", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("de/LC_MESSAGES/a.po", "\n" * 2**25)
    with pytest.raises(DirectQEError, match="unpacks to at most"):
        read_catalogues(tmp_path / "large.whl", ("en", "de"))
