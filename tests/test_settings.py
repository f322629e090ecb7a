import pytest

from localcite import InputError, Settings
from localcite.settings import save_settings


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("LOCALCITE_CONFIG")
    return tmp_path / "localcite.toml"


def test_arguments_beat_variables_which_beat_the_file(config, monkeypatch):
    config.write_text("support_cut = 0.6\nmin_accuracy = 0.6\nlow_support = 0.6")
    monkeypatch.setenv("LOCALCITE_MIN_ACCURACY", "0.7")
    monkeypatch.setenv("LOCALCITE_LOW_SUPPORT", "0.7")
    settings = Settings.load(low_support=0.8)
    assert (settings.support_cut, settings.min_accuracy, settings.low_support) == (0.6, 0.7, 0.8)


def test_a_file_saved_on_windows_reads_like_a_clean_one(config):
    config.write_bytes(b'\xef\xbb\xbfRisk-Level = "High"\r\ntrusted_origins = "a.test, b.test"\r\n')
    settings = Settings.load()
    assert (settings.risk_level, settings.trusted_origins) == ("high", ("a.test", "b.test"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("risk_levle = 'high'", "risk_levle"), ("support_cut = 7", "support_cut"), ("x =", "line 1")],
)
def test_a_faulty_file_is_refused_by_name(config, text, message):
    config.write_text(text + "\n")
    with pytest.raises(InputError, match=message):
        Settings.load()


def test_saving_keeps_the_users_other_settings_and_comments(config):
    config.write_text("# ours\nrisk_level = 'high'\nSupport-Cut = 0.6\n")
    save_settings({"support_cut": 0.8}, config)
    assert config.read_text().startswith("# ours\nrisk_level = 'high'\n")
    assert Settings.load().support_cut == 0.8


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        ("LOCALCITE_RISK_LEVL", "did you mean LOCALCITE_RISK_LEVEL"),
        ("LOCALCITE_ALLOWED_PASSAGES", "JSON"),
    ],
)
def test_a_faulty_variable_is_refused(monkeypatch, variable, message):
    monkeypatch.setenv(variable, "high")
    with pytest.raises(InputError, match=message):
        Settings.load()
