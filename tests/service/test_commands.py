import json
import re
import subprocess
import sys
from contextlib import contextmanager

from click.testing import CliRunner

from localcite.cli import main
from tests.gate.answers import LEAVE
from tests.service.running import PATIENCE, connect, submit, wait_until


def keys(*arguments):
    return CliRunner().invoke(main, ["keys", *arguments])


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-m", "localcite", "serve", "--port", "0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def test_keys_are_added_listed_and_revoked(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALCITE_STORE", str(tmp_path / "audit.db"))
    secret = keys("add", "ana", "--review", "--pipeline", "legal").stdout.strip()
    assert secret.startswith("lc_")
    assert secret.encode() not in b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert re.search(r"ana +legal +review ", keys("list").stdout)
    assert keys("add", "ana", "--submit").exit_code == keys("add", "bo").exit_code == 2
    assert keys("revoke", "ana").exit_code == 0
    assert json.loads(keys("list", "--format", "json").stdout)[0]["revoked"]


def test_serve_from_a_settings_file_until_sigterm(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCALCITE_STORE", str(tmp_path / "audit.db"))
    monkeypatch.setenv("LOCALCITE_CONFIG", str(config := tmp_path / "localcite.toml"))
    config.write_text('[pipelines.legal]\nrisk-level = "regulated"\n')
    assert "no pipeline 'legl'" in keys("add", "app", "--submit", "--pipeline", "legl").stderr
    secret = keys("add", "app", "--submit", "--pipeline", "legal").stdout.strip()
    with serving() as process:
        url = next(line for line in process.stderr if "Listening" in line).split()[-1]
        with connect(url) as client:
            wait_until(lambda: client.get("/readyz").is_success)
            assert submit(client, "a", f"{LEAVE} [1].", secret).json()["risk_level"] == "regulated"
        process.terminate()
        assert process.wait(PATIENCE) == 0
        log = process.stderr.read()
    assert re.search(r"POST /v1/verify 200 \S+ app", log)
    assert secret not in log


def test_serve_exits_when_the_model_cannot_load(tmp_path):
    with serving("--store", str(tmp_path / "audit.db"), "--screen", str(tmp_path)) as process:
        assert process.wait(PATIENCE) == 3
        assert process.stderr.read().splitlines()[-1].startswith("localcite: ")
