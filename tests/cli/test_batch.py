import json
import signal
import subprocess
import sys

import pytest

from localcite.store import Store
from tests.batch.files import read_lines, record, write_records
from tests.batch.waiting import wait_for
from tests.cli.test_verify import localcite
from tests.judges.generative.servers import ScriptedServer, verdict

MANY = 1_500


def start(*arguments, **options):
    command = [sys.executable, "-m", "localcite", "batch", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def many(tmp_path):
    return write_records(tmp_path / "in.jsonl", map(record, range(MANY)))


def test_reports_go_to_standard_output_and_the_summary_to_standard_error():
    result = localcite("batch", "-", given=f"{json.dumps(record(0))}\n{{\n")
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["r0", None]
    assert "2 in all, 1 rejected" in result.stderr
    assert "1 citation_not_found" in result.stderr
    assert result.exit_code == 2


def test_piped_input_is_logged_once_however_often_it_is_run(tmp_path):
    output, store, page = (tmp_path / name for name in ("out.jsonl", "audit.db", "summary.html"))
    command = ("batch", "-", "--output", output, "--store", store, "--summary", page)
    for _ in range(2):
        assert localcite(*command, given=json.dumps(record(0))).exit_code == 0
    with Store.open(store) as opened:
        assert len(opened.log.find("r0")) == len(read_lines(output)) == 1
    assert "<html" in page.read_text(encoding="utf-8")

    stricter = localcite(*command, "--risk-level", "high", given=json.dumps(record(0)))
    assert stricter.exit_code == 2
    assert "other settings" in stricter.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--output", "out.xlsx"], "the output can be"),
        (["--output", "absent/out.jsonl"], "no such folder"),
        (["--summary", "in.jsonl"], "expected an .html file"),
    ],
)
def test_a_wrong_destination_is_refused_before_any_work(many, monkeypatch, options, message):
    monkeypatch.chdir(many.parent)
    result = localcite("batch", many, *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_interrupted_and_then_killed_it_loses_and_doubles_nothing(many, tmp_path):
    (output := tmp_path / "out.jsonl").touch()
    for stop, status in ((signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)):
        size = output.stat().st_size
        with start(many, "--output", output) as batch:
            wait_for(lambda size=size: output.stat().st_size > size, batch)
            batch.send_signal(stop)
            assert "Traceback" not in batch.communicate()[1]
        assert batch.returncode == status
    assert output.read_bytes().count(b"\n") < MANY

    assert localcite("batch", many, "--output", output).exit_code == 0
    assert [line["id"] for line in read_lines(output)] == [f"r{number}" for number in range(MANY)]


def test_records_that_a_served_judge_failed_are_judged_again(tmp_path):
    claim = {
        "answer": "Staff get 25 days of leave [1].",
        "sources": ["Staff get 25 days of leave."],
    }
    source, output = write_records(tmp_path / "in.jsonl", [claim]), tmp_path / "out.jsonl"
    with ScriptedServer() as server:
        judge = ("--judge", "big", "--judge-url", server.url, "--judge-all", "--skip-judge-exam")
        command = ("batch", source, "--output", output, *judge, "--judge-retries", 0)
        server.play(503)
        stopped = localcite(*command)
        server.play(verdict("supported", 0.99))
        resumed = localcite(*command)
    assert (stopped.exit_code, resumed.exit_code) == (3, 0)
    assert "1 of 1 judge calls failed" in stopped.stderr
    assert [line["decision"] for line in read_lines(output)] == ["pass"]


def test_a_closed_pipe_ends_it_quietly(many):
    with start(many, stdout=subprocess.PIPE) as batch:
        assert json.loads(batch.stdout.readline())["id"] == "r0"
        batch.stdout.close()
        assert batch.stderr.read() == ""
    assert batch.returncode != 0
