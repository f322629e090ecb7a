"""`repair`, `audit`, `review` and `breaker`, which share one store."""

import json
import sqlite3
import stat
from contextlib import closing

import pytest
from click.testing import CliRunner

from localcite.cli import main
from localcite.evaluation.labelled import read_claims
from localcite.gate import Gate
from localcite.store import Store
from tests.gate.answers import GOOD, INVENTED, LEAVE, MISDIRECTED, OFFICE, SOURCES, UNBACKED
from tests.store.samples import held, verified


@pytest.fixture(autouse=True)
def path(tmp_path, monkeypatch, verifier, _default_settings):
    monkeypatch.setenv("LOCALCITE_STORE", str(tmp_path / "audit.db"))
    monkeypatch.setattr("localcite.verifier.Panel", lambda settings: verifier.panel)
    return tmp_path / "audit.db"


def run(*arguments, status=0, answer=None):
    record = json.dumps({"id": "t", "answer": answer, "sources": SOURCES})
    result = CliRunner().invoke(main, arguments, input=record, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def record(path, *verifications):
    with Store.open(path) as store:
        return store.record_many(verifications)


def test_repair_prints_the_answer_and_exits_0_only_on_a_pass():
    proposed = run("repair", "-", answer=MISDIRECTED, status=1)
    assert proposed.stdout == f"{LEAVE} [1]. {OFFICE} [CITATION NOT FOUND].\n"
    assert "Cite source 2 instead of source 1" in proposed.stderr

    assert run("repair", "-", "--apply-fixes", answer=MISDIRECTED).stdout == f"{GOOD}\n"

    outcome = json.loads(run("repair", "-", "--format", "json", answer=UNBACKED, status=1).stdout)
    assert outcome["repair"]["escalation"]["escalation_reason"] == "no_generator"


def test_repair_prints_no_answer_when_it_cannot_be_logged(tmp_path):
    result = run("repair", "-", "--store", str(tmp_path), answer=GOOD, status=3)
    assert result.stdout == ""


def test_a_held_answer_is_reviewed_and_exported(tmp_path):
    assert run("repair", "-", "--on-exhausted", "queue", answer=UNBACKED, status=1).stdout == ""
    [item] = json.loads(run("review", "list", "--format", "json").stdout)
    name = item["entry"]["id"]
    assert name in run("review", "list", "--finding", "Unsupported_Claim").stdout

    shown = run("review", "show", name, "--by", "kim").stdout
    assert shown.splitlines()[-1].split()[:3] == ["2", "2", "unsupported_claim"]
    reject = ("review", "reject", name, "--by", "kim", "--reason", "No car.", "--correct")
    assert "no such citation" in run(*reject, "3=partial", status=2).stderr
    assert "one of supported" in run(*reject, "2=wrong", status=2).stderr
    run(*reject, "2=Unsupported")
    again = run("review", "approve", "t", "--reason", "Fine.", status=2)
    assert "already rejected by kim" in again.stderr

    labels = tmp_path / "labels.jsonl"
    run("review", "export", "--output", str(labels))
    [row] = read_claims([str(labels)])
    assert (row.claim, row.source, row.label) == (f"{INVENTED}.", SOURCES["2"], "unsupported")
    assert stat.S_IMODE(labels.stat().st_mode) == 0o600
    assert "exists" in run("review", "export", "--output", str(labels), status=2).stderr


def test_what_plain_verify_holds_is_queued_too():
    run("verify", "-", answer=UNBACKED, status=1)
    assert run("review", "approve", "t", "--reason", "Fine.").stdout.endswith(": approved\n")


def test_the_log_is_listed_exported_pruned_and_checked(path):
    record(path, verified("a"), held("b", answer="Staff get 52 days [1]."))
    head = run("audit", "head").stdout

    assert len(run("audit", "list", "--since", "1h", "--decision", "PASS").stdout.splitlines()) == 2
    assert "52 days" in run("audit", "show", "b").stdout
    run("audit", "prune", "--trace-id", "typo", status=2)
    assert run("audit", "prune", "--older-than", "90d").stdout.endswith(": 0\n")
    assert run("audit", "prune", "--trace-id", "b").stdout.endswith(": 1\n")

    rows = [json.loads(line) for line in run("audit", "export").stdout.splitlines()]
    assert [(row["kind"], bool(row["contents"])) for row in rows] == [
        ("verify", True),
        ("verify", False),
        ("prune", False),
    ]
    assert "intact" in run("audit", "verify", "--head", head).stdout
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE entries SET decision = 'pass'")
    assert "entry 2 has been altered" in run("audit", "verify", status=1).stdout


def test_replay_shows_what_changed(path):
    run("repair", "-", answer=GOOD)
    assert "0 changed, 1 unchanged" in run("audit", "replay").stderr

    record(path, verified("old", answer=f"{INVENTED} [1].", source=SOURCES["1"]))

    output = run("audit", "replay", status=1).stdout
    assert "(old): pass -> review" in output
    assert "[1] faithful_paraphrase -> unsupported_claim" in output


def test_the_breaker_is_shown_and_reset(verifier, path):
    hair_trigger = {"breaker_low_answers": 1, "breaker_low_citations": 1}
    with Gate(verifier, store=path, pipeline="hr", **hair_trigger) as gate:
        gate.check(f"{INVENTED} [9].", SOURCES)

    assert "in a row" in run("breaker", "status", status=1).stdout
    blocked = run("repair", "-", "--pipeline", "hr", answer=GOOD, status=1)
    assert (blocked.stdout, "circuit breaker" in blocked.stderr) == ("", True)
    run("breaker", "reset", "--reason", "Fixed.", status=2)
    run("breaker", "reset", "--pipeline", "hr", "--reason", "Fixed.")
    assert "closed" in run("breaker", "status").stdout


def test_text_cannot_drive_the_terminal_or_forge_a_row(path):
    hostile = "x\x1b[2J\u202e\nforged"
    [entry] = record(path, held(hostile, answer=f"{hostile} [1].", question=hostile))
    for command in (("audit", "show", entry.id), ("review", "show", entry.id), ("review", "list")):
        output = run(*command).stdout
        assert "\x1b[2J" not in output
        assert "\u202e" not in output
    assert len(output.splitlines()) == 2


@pytest.mark.parametrize("command", ["audit verify", "review list", "breaker status"])
def test_a_missing_store_is_an_error_and_is_not_created(path, command):
    assert "no such file" in run(*command.split(), status=3).stderr
    assert not path.exists()


@pytest.mark.parametrize("moment", ["01/02/2026", "90", "999999999999d"])
def test_an_unclear_date_is_refused(moment):
    assert "such as" in run("audit", "prune", "--older-than", moment, status=2).stderr
