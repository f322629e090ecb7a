import dataclasses

import pytest

from localcite import ModelError
from localcite.weights import manifest, staged


@pytest.fixture
def small_pin():
    pin = manifest()["embedder"]
    return dataclasses.replace(pin, files={"config.json": pin.files["config.json"]})


def test_a_model_is_fetched_once_and_tampering_shows(small_pin, tmp_path):
    folder = small_pin.fetch(tmp_path)
    assert small_pin.faulty_files(folder) == []
    (folder / "config.json").write_text("{}")
    assert small_pin.faulty_files(small_pin.fetch(tmp_path)) == ["config.json"]


def test_weights_that_fail_their_checksum_are_not_kept(small_pin, tmp_path):
    wrong = dataclasses.replace(small_pin, files={"config.json": "0" * 64})
    with pytest.raises(ModelError, match="fails its checksum"):
        wrong.fetch(tmp_path)
    assert list((tmp_path / "models").iterdir()) == []


def test_losing_a_race_to_stage_a_folder_is_harmless(tmp_path):
    target = tmp_path / "model"
    with staged(target) as slower:
        (slower / "file").write_text("slower")
        with staged(target) as faster:
            (faster / "file").write_text("faster")
    assert (target / "file").read_text() == "faster"
