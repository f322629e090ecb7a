import contextlib
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from localcite.batch.cluster import plan_workers
from localcite.cli import main
from localcite.settings import Settings
from tests.batch.files import read_lines, record, without_times, write_records
from tests.batch.waiting import wait_for

JUDGED = {
    "id": "judged",
    "answer": "Full-time staff get 25 days of leave [1].",
    "sources": ["Full-time staff receive 25 days of paid leave each year."],
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@pytest.fixture
def cluster(monkeypatch):
    """A head node with one core, on loopback: its address and its process."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Ray's switch for loopback.
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
    address = f"127.0.0.1:{(port := free_port())}"
    # Ray's sockets need a shorter path than pytest's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("RAY_TMPDIR", folder)
        # Without these, a head asks the cloud's metadata service where it is, and tells Ray's
        # makers that statistics are off.
        Path(folder, "ray_bootstrap_config.yaml").write_text("{}")
        quiet = {"HOME": folder, "RAY_USAGE_STATS_REPORT_URL": ""}
        flags = f"""--head --block --node-ip-address=127.0.0.1 --port={port} --num-cpus=1
            --num-gpus=0 --object-store-memory=100000000 --include-dashboard=false
            --disable-usage-stats""".split()
        log = Path(folder, "head.log")
        with log.open("wb") as written:
            head = psutil.Popen(
                [sys.executable, "-u", "-m", "ray.scripts.scripts", "start", *flags],
                stdout=written,
                stderr=written,
                env=os.environ | quiet,
            )
        try:
            wait_for(lambda: "Ray runtime started" in log.read_text() or head.poll(), head)
            assert head.poll() is None, log.read_text()
            yield address, head
        finally:
            for process in [*head.children(recursive=True), head] if head.is_running() else []:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            head.wait()


def busy_worker(head):
    for process in head.children(recursive=True):
        with contextlib.suppress(psutil.Error):
            title = " ".join(process.cmdline())
            if title.startswith("ray::MapWorker") and ".submit" in title:
                return process
    return None


def test_a_cluster_gives_the_local_reports_though_a_worker_is_killed(cluster, tmp_path):
    address, head = cluster
    source = write_records(tmp_path / "in.jsonl", [JUDGED, "broken", *map(record, range(6))])
    local, remote = tmp_path / "local.jsonl", tmp_path / "remote.jsonl"
    command = ["batch", str(source), "--threads", "1", "--output"]

    with subprocess.Popen(
        [sys.executable, "-m", "localcite", *command, str(remote), "--ray", address],
        stderr=subprocess.PIPE,
        text=True,
    ) as batch:
        try:
            os.kill(wait_for(lambda: busy_worker(head), batch).pid, signal.SIGKILL)
            finished_before_the_kill = len(read_lines(remote))
            errors = batch.communicate(timeout=300)[1]
        finally:
            batch.kill()

    assert finished_before_the_kill < 8
    assert batch.returncode == CliRunner().invoke(main, [*command, str(local)]).exit_code == 2, (
        errors
    )
    assert without_times(read_lines(remote)) == without_times(read_lines(local))


@pytest.mark.parametrize(
    ("address", "status", "message"),
    [("head", 2, "expected HOST:PORT"), ("127.0.0.1:{port}", 3, "no Ray cluster answers")],
)
def test_a_wrong_address_gets_one_line(tmp_path, address, status, message):
    source = write_records(tmp_path / "in.jsonl", [record(0)])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        result = CliRunner().invoke(main, ["batch", str(source), "--ray", address])
    assert result.exit_code == status
    assert message in result.stderr


@pytest.mark.parametrize(
    ("settings", "nodes", "workers", "cores", "gpus"),
    [
        ({}, [{}, {"CPU": 16}, {"CPU": 6}], 5, 4, 0),
        ({"threads": 2}, [{"CPU": 3}, {"CPU": 3}], 2, 2, 0),
        ({}, [{"CPU": 64}, {"CPU": 4, "GPU": 2}], 2, 2, 1),
        ({"device": "cpu"}, [{"CPU": 8, "GPU": 1}], 2, 4, 0),
    ],
)
def test_workers_fill_the_cluster_and_take_its_gpus(settings, nodes, workers, cores, gpus):
    plan = plan_workers(Settings.load(**settings), nodes)
    assert plan == (workers, {"num_cpus": cores, "num_gpus": gpus})
