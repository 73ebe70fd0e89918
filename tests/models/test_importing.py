import json
import shutil

import pytest
from safetensors.torch import load_file, save_file

from directqe import DirectQEError
from directqe.models.importing import import_encoder
from directqe.storage import read_manifest
from tests.running import STORED_RUN


@pytest.fixture
def encoder(tmp_path):
    return shutil.copytree(STORED_RUN / "encoder", tmp_path / "encoder")


def change_weights(encoder, change):
    weights = load_file(encoder / "model.safetensors")
    save_file(dict(change(name, values.clone()) for name, values in weights.items()), encoder / "model.safetensors")


def change_json(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def keep_rows(encoder, key, count, *parts):
    """Cut a table short, in the config and in the weights alike."""
    change_json(encoder / "config.json", **{key: count})
    change_weights(encoder, lambda name, values: (name, values[:count] if name.endswith(parts) else values))


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (
            lambda folder: change_weights(folder, lambda name, values: (f"model.{name}", values)),
            "missing or of another",
        ),
        (lambda folder: change_json(folder / "config.json", num_hidden_layers=3), "such as bert.encoder.layer.2"),
        (lambda folder: change_json(folder / "config.json", max_position_embeddings=512), "position_embeddings"),
        (lambda folder: change_json(folder / "config.json", is_decoder=True), "both directions"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "could not be downloaded or opened"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "a tokenizer for its 30 embeddings"),
        (
            lambda folder: keep_rows(folder, "vocab_size", 20, "word_embeddings.weight", "predictions.bias"),
            "of 30 tokens",
        ),
        (
            lambda folder: keep_rows(folder, "max_position_embeddings", 32, "position_embeddings.weight"),
            "104 positions",
        ),
    ],
)
def test_an_encoder_whose_parts_do_not_fit_is_refused(encoder, tmp_path, harm, message):
    harm(encoder)
    with pytest.raises(DirectQEError, match=message):
        import_encoder(name=str(encoder), out=tmp_path / "out")


def test_a_head_that_did_not_load_is_not_stored_and_the_revision_follows_the_folder(encoder, tmp_path):
    import_encoder(name=str(encoder), out=tmp_path / "whole")
    change_weights(encoder, lambda name, values: (name.replace("cls.", "other."), values))
    import_encoder(name=str(encoder), out=tmp_path / "headless")
    folders = [tmp_path / "whole", tmp_path / "headless"]
    assert ["bias.all" in load_file(folder / "initial.safetensors") for folder in folders] == [True, False]
    assert len({read_manifest(folder, "backbone")["revision"] for folder in folders}) == 2
