import json
import subprocess
import sys

import jsonschema
import pytest
from click.testing import CliRunner

from localcite.cli import main
from localcite.store import Store
from tests.batch.files import record
from tests.intake.documents.test_library import PAGES, PLANTED, write_pdf


def localcite(*arguments, given=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=given, catch_exceptions=False)


@pytest.mark.parametrize(("view", "name"), [("json", "report"), ("audit",) * 2, ("trust",) * 2])
def test_each_view_fits_its_schema(view, name):
    jsonschema.validate(record(1), json.loads(localcite("schema", "input").stdout))
    result = localcite("verify", "-", "--format", view, given=json.dumps(record(1)))
    schema = json.loads(localcite("schema").stdout)[name]
    jsonschema.validate(printed := json.loads(result.stdout), schema)
    assert set(printed) == set(schema["properties"])
    assert result.exit_code == 1


@pytest.mark.parametrize("view", ["text", "html"])
def test_the_report_is_logged_and_shown(tmp_path, view):
    store = tmp_path / "audit.db"
    result = localcite(
        "verify", "-", "--store", store, "--format", view, given=json.dumps(record(1))
    )
    assert "Staff get 1 days" in result.stdout
    with Store.open(store) as opened:
        assert [entry.decision for entry in opened.log.find("r1")] == ["block"]


def test_nothing_is_shown_that_could_not_be_logged(tmp_path):
    result = localcite("verify", "-", "--store", tmp_path, given=json.dumps(record(1)))
    assert (result.exit_code, result.stdout) == (3, "")


def test_a_markdown_answer_is_checked_against_the_page_that_it_cites(tmp_path):
    (docs := tmp_path / "docs").mkdir()
    write_pdf(docs / "handbook.pdf", PAGES[:2])
    (answer := tmp_path / "answer.md").write_text(
        "Staff get 25 days of leave [handbook.pdf#page=2]."
    )

    result = localcite("verify", answer, "--sources", docs, "--format", "json")

    [citation] = json.loads(result.stdout)["claims"][0]["citations"]
    assert (result.exit_code, citation["citation_id"]) == (0, "handbook.pdf#page=2")
    assert [(span["text"], span["page"]) for span in citation["source_evidence"]] == [(PAGES[1], 2)]


def test_documents_that_cannot_back_a_claim_say_why(tmp_path):
    write_pdf(tmp_path / "scan.pdf", [""])
    (tmp_path / "page.html").write_text(f"<p>Pay is monthly.</p><p hidden>{PLANTED}</p>")
    answer = "Leave is long [scan.pdf]. Pay is monthly [page.html]. Rain is wet [../secret.txt]."

    result = localcite("verify", "-", "--sources", tmp_path, "--format", "json", given=answer)

    report = json.loads(result.stdout)
    scanned, _, outside = report["audit"]["citation_audit"]
    assert "scanned PDF" in scanned["explanation"]
    assert report["trust"]["citation_evaluations"][1]["support_score"] == 1
    assert outside["classification"] == "citation_not_found"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("", "the input is empty"),
        ('{"answer": "a",\n "sources": [}', "line 2, column 14"),
        ('{"sources": []}', "answer: missing"),
        ('{"answer": " ", "sources": []}', "answer: give a non-empty answer"),
        ('{"answer": "a", "sources": "b"}', "sources: expected a map"),
        ('{"answer": "a", "sources": [{"id": "1"}]}', "sources[0].text"),
        ('{"answer": "a", "sources": []}\n' * 2, "use batch"),
        ("[" * 100_000, "nested too deeply"),
        ('{"\\u001b[2J": 1}', "Keys found: \\x1b[2"),
        (" " * (2**26 + 1), "over the limit of 64 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_line(given, message):
    result = localcite("verify", "-", given=given)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_bad_input_is_refused_before_anything_heavy_loads(tmp_path):
    script = """
import sys
from localcite.cli import main
for command in ("verify", "batch"):
    try:
        main([command, "absent.json"])
    except SystemExit as stop:
        print(stop.code)
print(*{"numpy", "onnxruntime", "pyarrow", "sqlalchemy", "torch"} & set(sys.modules))"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path
    )
    assert done.stdout.split() == ["2", "2"]
    assert done.stderr == "localcite: absent.json: No such file or directory\n" * 2
