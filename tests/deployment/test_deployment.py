import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from click.testing import CliRunner

from localcite import InputError, Settings
from localcite.cli import main
from localcite.deployment.bundle import seal
from localcite.deployment.target import THIS_PYTHON, Target
from localcite.deployment.wheels import describe, download, own_wheel, requirements
from localcite.shipped import CHECKOUT

TARGET = Target(THIS_PYTHON, "linux-x86_64")


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return own_wheel(tmp_path_factory.mktemp("wheel"))


def test_the_wheel_verifies_from_any_directory(wheel, tmp_path, verifier):
    verifier.panel.load()
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    code = "import localcite.cli as cli; assert '/site/' in cli.__file__; cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "verify", CHECKOUT / "examples/fees.json", "--format=json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout)["decision"] == "pass"
    assert list((tmp_path / "site/localcite/_shipped/prompts").glob("judge*"))


def test_a_bundle_installs_and_a_damaged_one_does_not(tmp_path):
    bundle, wheels = tmp_path / "bundle", tmp_path / "bundle/wheels"
    wheels.mkdir(parents=True)
    download(["platformdirs"], TARGET, wheels, bundle / "localcite.txt")
    seal(bundle, TARGET, [describe(wheel) for wheel in wheels.iterdir()])
    assert ",MIT" in (bundle / "components.csv").read_text()

    install = [sys.executable, bundle / "install.py", tmp_path / "installed"]
    subprocess.run(install, check=True)
    subprocess.run([tmp_path / "installed/bin/python", "-c", "import platformdirs"], check=True)
    (wheels / "stray.whl").touch()
    refused = subprocess.run(install, capture_output=True, text=True, check=False)
    assert (refused.returncode, "wheels/stray.whl" in refused.stderr) == (1, True)


def test_requirements_keep_extras_apart(wheel):
    assert any(line.startswith("outlines") for line in requirements(wheel, None))
    assert not any("vllm" in line for line in requirements(wheel, None))
    assert [line[:4] for line in requirements(wheel, "vllm")] == ["vllm"]
    with pytest.raises(InputError, match="no extra is named"):
        requirements(wheel, "nothing")


def test_a_warm_run_opens_no_connection_and_looks_up_no_name(tmp_path, verifier):
    if not shutil.which("strace") and not os.environ.get("CI"):
        pytest.skip("strace is not installed")
    verifier.panel.load()
    # Some libraries go quiet when they see CI or pytest, so the run sees neither.
    bare = {
        "HOME": str(tmp_path),
        "LOCALCITE_CACHE_DIR": str(Settings().cache_dir),
        "PATH": os.defpath,
    }
    trace = [
        shutil.which("strace"),
        "-f",
        "--seccomp-bpf",
        "-e",
        "trace=%network,execve",
        "-o",
        tmp_path / "trace",
    ]
    command = [sys.executable, "-m", "localcite", "verify", CHECKOUT / "examples/fees.json"]
    subprocess.run([*trace, *command], env=bare, check=True, capture_output=True)
    calls = (tmp_path / "trace").read_text()
    assert "execve(" in calls
    assert "sa_family=AF_INET" not in calls


def test_doctor_and_models_on_a_ready_machine(verifier, tmp_path):
    verifier.panel.load()
    doctor = run("doctor", "--store", tmp_path / "new.db")
    assert (doctor.exit_code, doctor.stdout.count("ok  ")) == (0, 5)
    assert not (tmp_path / "new.db").exists()
    assert "(MIT)" in run("models", "list").stdout


def test_doctor_and_models_give_the_fix_when_weights_are_missing(tmp_path):
    for command in (["doctor"], ["models", "verify"]):
        result = run(*command, "--cache-dir", tmp_path)
        assert (result.exit_code, "localcite models pull" in result.output) == (3, True)


def test_a_bundle_obeys_pips_constraints(tmp_path, monkeypatch):
    (constraints := tmp_path / "constraints.txt").write_text("six==1.16.0")
    monkeypatch.setenv("PIP_CONSTRAINT", str(constraints))
    download(["six"], TARGET, tmp_path / "wheels", tmp_path / "lock.txt")
    assert [describe(wheel)[1] for wheel in (tmp_path / "wheels").iterdir()] == ["1.16.0"]
