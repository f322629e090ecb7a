import logging
from urllib.parse import quote

import pytest
from prometheus_client.parser import text_string_to_metric_families

from localcite.gate import Gate
from localcite.report import Report
from localcite.store import Store, StoreError
from localcite.store.records import RESULT_KINDS, Kind
from tests.gate.answers import CONTRADICTED, GOOD, LEAVE, UNBACKED, Scripted
from tests.service.running import record, submit, wait_until
from tests.store.conftest import location, postgres  # noqa: F401


def logged(store):
    return [entry.trace_id for entry in store.log.entries(kinds=RESULT_KINDS)]


def test_verify_gives_the_report_once_it_is_logged(client, store, watched):
    response = submit(client, "a", metadata={"user": 7})
    assert (
        Report.model_validate_json(response.text) == Gate(watched, store=store).outcome("a").report
    )
    assert (response.json()["decision"], response.json()["metadata"]) == ("pass", {"user": 7})
    assert response.headers["Localcite-Released"] == "true"
    assert submit(client, "b", CONTRADICTED).headers["Localcite-Released"] == "false"


def test_a_retry_is_logged_once_and_other_content_conflicts(client, store):
    assert submit(client, "a", UNBACKED).json() == submit(client, "a", UNBACKED).json()
    clash = submit(client, "a", GOOD)
    assert (clash.status_code, clash.json()["field"]) == (409, "id")
    assert logged(store) == ["a"]
    assert client.get("/v1/queue").json()["total"] == 1


def test_verify_many_keeps_order_and_goes_on_past_bad_records(client, store):
    records = [
        record("a"),
        {"id": 5, "answer": "x"},
        record("a", UNBACKED),
        7,
        record("b", UNBACKED),
    ]
    results = client.post("/v1/verify-many", json=records).json()
    assert [(each["id"], each.get("decision")) for each in results] == [
        ("a", "pass"),
        ("5", None),
        ("a", None),
        (None, None),
        ("b", "review"),
    ]
    assert results[1]["error"].startswith("sources")
    assert logged(store) == ["a", "b"]
    assert client.post("/v1/verify-many", json=[{}] * 101).status_code == 422


def test_repair_returns_the_corrected_answer(serve, watched, store):
    client = serve(Gate(watched, store=store, generator=Scripted(GOOD)))
    outcome = client.post("/v1/repair", json=record("a", CONTRADICTED)).json()
    assert (outcome["answer"], outcome["repair"]["status"]) == (GOOD, "repaired")


@pytest.mark.parametrize("trace_id", ["plain", "a/b c?d#e%2F", "漢😀\x00", "two\nlines"])
def test_a_sign_off_releases_the_answer_once(client, trace_id):
    submit(client, trace_id, UNBACKED)
    name = quote(trace_id, safe="")
    assert client.get(f"/v1/outcomes/{name}").json()["answer"] is None
    assert client.get(f"/v1/queue/{name}").json()["contents"]["answer"] == UNBACKED
    sign_off = {"approve": True, "reason": "It is in the contract."}
    assert client.post(f"/v1/queue/{name}/decision", json=sign_off).json()["state"] == "approved"
    assert client.get(f"/v1/outcomes/{name}").json()["answer"] == UNBACKED
    assert client.get(f"/v1/results/{name}").json()["report"]["id"] == trace_id
    assert client.post(f"/v1/queue/{name}/decision", json=sign_off).status_code == 409


def test_the_queue_is_worst_first_and_filters(client):
    for trace_id, answer in (("held", UNBACKED), ("fine", GOOD), ("blocked", CONTRADICTED)):
        submit(client, trace_id, answer)

    def listed(**filters):
        items = client.get("/v1/queue", params=filters).json()["items"]
        return [item["entry"]["trace_id"] for item in items]

    assert listed() == listed(decision="", finding="") == ["blocked", "held"]
    assert listed(decision="review") == listed(offset=1) == listed(trace_id="held") == ["held"]
    assert listed(finding="context_contradiction") == ["blocked"]
    assert listed(state="approved") == []


def test_an_open_breaker_blocks_until_it_is_reset(serve, watched, store):
    client = serve(Gate(watched, store=store, breaker_low_answers=1, breaker_low_citations=1))
    submit(client, "bad", f"{LEAVE} [9].")
    assert client.get("/v1/breaker").json()["open"]
    assert submit(client, "a").json()["decision"] == "block"
    assert not client.post("/v1/breaker/reset", json={"reason": "Index rebuilt"}).json()["open"]
    assert submit(client, "b").json()["decision"] == "pass"


def test_without_kept_text_there_is_still_a_standing(serve, watched, store):
    client = serve(Gate(watched, store=store, hashes_only=True))
    submit(client, "a", UNBACKED)
    entry = client.get("/v1/results/a").json()
    assert (entry["review_state"], "report" in entry) == ("pending", False)
    assert "is not kept" in client.get(f"/queue/{entry['entry']}").text


@pytest.mark.parametrize(
    ("path", "body", "field"),
    [
        ("/v1/verify", b'{"answer": "x"}', "sources"),
        ("/v1/verify", b'{"answer": "x", "sources": [{"text": 5}]}', "sources[0].text"),
        ("/v1/verify", rb'{"answer": "\ud800", "sources": []}', "answer"),
        ("/v1/verify", b'{"answer": "x", "sources": [], "risk_level": "low"}', "risk_level"),
        ("/v1/verify", b'{"answer": ', None),
        ("/v1/verify", b"\xff\xfe", None),
        ("/v1/verify", b"", None),
        pytest.param("/v1/verify", b"[" * 100_000, None, id="nested"),
        ("/v1/queue/a/decision", b'{"approve": "no", "reason": "x"}', "approve"),
        ("/v1/queue/a/decision", b'{"approve": true, "reason": " "}', "reason"),
    ],
)
def test_errors_name_the_field(client, path, body, field):
    response = client.post(path, content=body)
    assert (response.status_code, response.json()["field"]) == (422, field)


def test_a_large_body_is_refused_whether_or_not_it_declares_its_size(serve):
    client, body = serve(max_body_mib=1), b" " * (2**20 + 1)
    for content in (body, iter([body])):
        response = client.post("/v1/verify", content=content)
        assert (response.status_code, "limit" in response.json()["error"]) == (413, True)
    assert client.server.service.line.taken == 0


def test_metrics_count_what_was_served(client):
    submit(client, "a")
    submit(client, "b", CONTRADICTED)
    values = {
        (sample.name.removeprefix("localcite_"), *sorted(sample.labels.values())): sample.value
        for family in text_string_to_metric_families(client.get("/metrics").text)
        for sample in family.samples
    }
    assert values["decisions_total", "block", "default"] == 1
    assert values["citations_total", "context_contradiction", "default"] == 1
    assert values["trust_count", "default"] == 2
    assert values["stage_seconds_count", "default", "judging"] == 2
    assert values["judge_failures_total", "default"] == 0
    assert values["review_queue_depth", "default"] == 1
    assert values["request_seconds_count", "/v1/verify", "200"] == 2


def test_nothing_is_released_when_the_store_fails(client, store, monkeypatch):
    wait_until(lambda: client.get("/readyz").is_success)

    def fail():
        raise StoreError("store /secret/place: disk I/O error")

    monkeypatch.setattr(store.database, "writing", fail)
    response = submit(client, "a")
    assert (response.status_code, "secret" in response.text) == (503, False)
    monkeypatch.setattr(store.database, "reading", fail)
    assert [client.get(path).status_code for path in ("/readyz", "/healthz")] == [503, 200]


def test_logs_hold_no_text_even_after_a_crash(client, watched, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "localcite")
    submit(client, "a", UNBACKED)
    client.get("/v1/outcomes/a", params={"answer": "Leeds"})

    def crash(_self, case):
        raise ValueError(case.answer)

    monkeypatch.setattr(type(watched), "verify_case", crash)
    response = submit(client, "b")
    assert response.status_code == 500
    assert "POST /v1/verify 200" in caplog.text
    assert "Unexpected ValueError" in caplog.text
    assert "Leeds" not in caplog.text + response.text


def test_replicas_share_one_store(serve, watched, location):  # noqa: F811
    with Store.open(location) as one, Store.open(location) as other:
        first, second = (serve(Gate(watched, store=each)) for each in (one, other))
        assert submit(first, "a", UNBACKED).json() == submit(second, "a", UNBACKED).json()
        assert submit(second, "a", GOOD).status_code == 409
        second.post("/v1/queue/a/decision", json={"approve": True, "reason": "Checked"})
        assert first.get("/v1/outcomes/a").json()["released"]
        assert [entry.kind for entry in one.log.entries()] == [Kind.CHECK, Kind.REVIEW]
        assert one.verify() == []
