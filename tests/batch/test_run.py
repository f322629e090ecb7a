import csv
import gzip
import tempfile
from pathlib import Path

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from localcite.batch import summary as summaries
from localcite.batch.journal import Journal
from localcite.batch.records import Records
from localcite.batch.run import Batch
from localcite.errors import InputError, ModelError
from localcite.intake import Library
from localcite.report import Classification, Decision
from tests.batch.files import read_lines, record, without_times, write_records


def run(verify_many, source, output, fingerprint="same", library=None, **options):
    with Records.open(str(source), None, library, resumable=True) as records:
        batch = Batch(records, verify_many, fingerprint, **options)
        summary = batch.run(str(output))
        batch.failures.check_all()
        return summary


class Judge:
    """Passes real reports on as a generative judge's, and breaks down on the chosen records."""

    def __init__(self, verifier, fails=lambda number: False, takes=lambda number: True):
        self.verifier, self.fails, self.takes, self.seen = verifier, fails, takes, []

    def __call__(self, cases):
        for report in self.verifier.verify_many(cases):
            self.seen.append(number := int(report.id[1:]))
            [claim] = report.claims
            if self.takes(number):
                verdict = {"decided_by": "judge:test", "scoring_failed": self.fails(number)}
                citations = [each.model_copy(update=verdict) for each in claim.citations]
                claim = claim.model_copy(update={"citations": citations})
            yield report.model_copy(update={"claims": [claim]})


@pytest.fixture
def output(tmp_path):
    return tmp_path / "out.jsonl"


@pytest.fixture
def source(tmp_path):
    return write_records(tmp_path / "in.jsonl", map(record, range(5)))


def test_a_bad_record_keeps_its_line_and_the_rest_go_on(verifier, source, output):
    half_emoji = '{"id": "\\ud83d", "answer": "A", "sources": [], "metadata": {"\\ud83d": 1}}'
    metadata = '{"id": "m", "answer": "A [1].", "sources": [], "metadata": ["\\ud83d"]}'
    write_records(
        source, [record(0), "{", {"id": 7, "sources": 3}, half_emoji, metadata, record(1)]
    )

    summary = run(verifier.verify_many, source, output)

    lines = read_lines(output)
    assert [line["id"] for line in lines] == ["r0", None, "7", "\\ud83d", "m", "r1"]
    assert lines[2]["error"].startswith("line 3: answer")
    assert set(lines[1]) == set(lines[4]) == {"id", "error"}
    assert (summary.records, summary.rejected, summary.decisions[Decision.BLOCK]) == (6, 4, 2)
    assert summary.classifications[Classification.CITATION_NOT_FOUND] == 2


@settings(max_examples=15)
@given(share=st.floats(0, 1))
def test_output_cut_at_any_byte_resumes_to_the_same_reports(verifier, share):
    with tempfile.TemporaryDirectory() as folder:
        records = [record(0), "broken", record(1) | {"id": None}, record(0), record(2)]
        source, output = write_records(Path(folder, "in.jsonl"), records), Path(folder, "out.jsonl")
        whole = run(verifier.verify_many, source, output)
        expected, written = read_lines(output), output.read_bytes()
        kept = written[: round(share * len(written))]
        output.write_bytes(kept)

        summary = run(verifier.verify_many, source, output)

        assert output.read_bytes().startswith(kept[: kept.rfind(b"\n") + 1])
        assert without_times(read_lines(output)) == without_times(expected)
        assert (summary.resumed, summary.decisions) == (kept.count(b"\n"), whole.decisions)


@pytest.mark.parametrize("change", ["input", "settings", "documents", "line", "manifest"])
def test_it_never_resumes_onto_other_work(verifier, tmp_path, source, output, change):
    document = tmp_path / "note.txt"
    document.write_text("")
    quiet = {"library": Library([str(document)], warn=print)}
    run(verifier.verify_many, source, output, **quiet)
    lines = output.read_bytes().splitlines(keepends=True)
    output.write_bytes(before := b"".join(lines[1:3] if change == "line" else lines[:2]))
    if change == "input":
        write_records(source, map(record, [0, 1, 2, 3, 9]))
    elif change == "documents":
        document.write_text("Edited.")
    elif change == "manifest":
        Path(f"{output}.resume").unlink()
    message = {"line": "line 1 is not", "manifest": "exists already", "documents": "other input"}

    with pytest.raises(InputError, match=message.get(change, f"other {change}")):
        run(
            verifier.verify_many, source, output, "new" if change == "settings" else "same", **quiet
        )

    assert output.read_bytes() == before


@pytest.mark.parametrize("name", ["in.jsonl", "mine.csv"])
def test_a_file_of_the_users_is_never_overwritten(verifier, tmp_path, source, name):
    (tmp_path / "mine.csv").write_text("mine")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="exists already"):
        run(verifier.verify_many, source, tmp_path / name)
    assert (tmp_path / name).read_bytes() == before


def test_two_batches_cannot_share_an_output(verifier, source, output):
    with Journal.open(output, {}), pytest.raises(InputError, match="another batch"):
        run(verifier.verify_many, source, output)


def test_a_report_is_written_only_once_it_is_logged(verifier, source, output):
    def log(case, report):
        if case.id == report.id == "r2":
            raise ModelError("the store is down")

    with pytest.raises(ModelError):
        run(verifier.verify_many, source, output, log=log)
    assert [line["id"] for line in read_lines(output)] == ["r0", "r1"]


def test_an_outage_stops_the_batch_and_resuming_judges_those_records_again(
    verifier, source, output
):
    write_records(source, map(record, range(60)))
    with pytest.raises(ModelError, match="10 of 29 judge calls failed"):
        run(Judge(verifier, fails=lambda number: number == 3 or number >= 20), source, output)

    summary = run(healthy := Judge(verifier), source, output)

    assert healthy.seen == [3, *range(20, 60)]
    assert [line["id"] for line in read_lines(output)] == [f"r{number}" for number in range(60)]
    assert summary.scoring_failures == 0
    assert b'"scoring_failed":true' not in output.read_bytes()


def test_a_tenth_of_calls_may_fail(verifier, source, output):
    write_records(source, map(record, range(120)))
    summary = run(Judge(verifier, fails=lambda number: number % 10 == 9), source, output)
    assert (summary.records, summary.scoring_failures) == (120, 12)


def test_a_dead_judge_is_noticed_however_few_claims_reach_it(verifier, source, output):
    write_records(source, map(record, range(20)))
    judge = Judge(verifier, fails=lambda number: True, takes=lambda number: number == 4)
    with pytest.raises(ModelError, match="1 of 1 judge calls"):
        run(judge, source, output)


def test_the_worst_sources_are_named_and_survive_pruning(verifier, source, output, monkeypatch):
    monkeypatch.setattr(summaries, "SOURCES_TRACKED", 2)
    titles = ["Old", "Old", *"abcde", "Old"]
    cited = ({"sources": [{"id": "7", "text": "", "title": title}]} for title in titles)
    write_records(source, (record(1) | sources for sources in cited))
    worst, *others = run(verifier.verify_many, source, output).worst_sources
    assert worst == summaries.SourceTally("Old", citations=3, inaccurate=3)
    assert len(others) <= 3


def test_one_row_per_citation(verifier, tmp_path, source):
    formula = {"id": "=1+1", "answer": "Staff get 25 days of leave [7][8].", "sources": {}}
    write_records(source, [formula, "broken"])
    for name in ("out.csv", "out.parquet", "out.jsonl.gz"):
        run(verifier.verify_many, source, tmp_path / name)

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    typed = pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pylist()

    assert [(row["id"], row["citation_id"]) for row in rows] == [
        ("'=1+1", "7"),
        ("'=1+1", "8"),
        ("", ""),
    ]
    assert [row["classification"] for row in typed] == [*["citation_not_found"] * 2, None]
    assert (typed[0]["id"], typed[0]["support_score"]) == ("=1+1", 2)
    assert rows[2]["error"] == typed[2]["error"] != ""
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).count(b"\n") == 2
