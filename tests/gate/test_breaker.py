import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from localcite.errors import InputError
from localcite.gate import Gate
from localcite.gate.breaker import Breaker, BreakerState
from localcite.settings.gate import BreakerSettings
from localcite.store import ConflictError
from tests.gate.answers import GOOD, INVENTED, SOURCES, UNBACKED, Scripted
from tests.store.samples import ACCURATE, UNCERTAIN, UNSUPPORTED, verified

FOUR_BAD = f"{INVENTED} [6][7][8][9]."


def answer(good=0, bad=0, unscored=0):
    return verified(verdicts=(ACCURATE,) * good + (UNSUPPORTED,) * bad + (UNCERTAIN,) * unscored)[1]


ABSTENTION = verified(verdicts=(), abstained=True)[1]


@pytest.mark.parametrize(
    ("reports", "reason"),
    [
        ([answer(44, unscored=6)], "scoring failed for 6 of the last 50"),
        ([answer(45, unscored=5)], None),  # Exactly 10%.
        ([answer(30, unscored=19)], None),  # Too few to tell.
        ([answer(50)] * 9 + [answer(8, unscored=2)] * 5, "scoring failed"),  # Old successes lapse.
        ([answer(46, unscored=4), answer(50), answer(46, unscored=4)], None),  # So do failures.
        ([answer(bad=4), answer(bad=3), answer(bad=3)], "3 answers in a row, with 10 citations"),
        ([answer(bad=3)] * 5, None),
        ([answer(bad=9)] * 2, None),
        ([answer(2, bad=2)] * 3, None),  # Exactly 0.5.
        ([answer(bad=4), answer(bad=4), answer(1), answer(bad=4)], None),
        ([answer(bad=4), answer(bad=4), ABSTENTION, answer(bad=4)], "in a row"),
        ([answer(bad=4)] * 3 + [answer(50)] * 9, "in a row"),  # It never closes by itself.
    ],
)
def test_when_it_opens(reports, reason):
    state = BreakerState(pipeline="p")
    for report in reports:
        state = state.after(report, BreakerSettings())
    assert state.is_open == (reason is not None)
    assert (reason or "") in (state.reason or "")


@pytest.fixture
def webhook():
    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            server.alerts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.alerts, server.status = [], 204
        server.url = f"http://127.0.0.1:{server.server_port}/secret"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def trip(gate):
    for _ in range(3):
        gate.check(FOUR_BAD, SOURCES)


def test_it_blocks_everything_and_alerts_once_until_reset(make_gate, store, webhook, caplog):
    gate = make_gate(breaker_webhook=webhook.url)
    gate.check(GOOD, SOURCES, id="before")
    trip(gate)
    generator = Scripted(GOOD)

    with Gate(gate.verifier, store=store.database.name) as restarted:
        outcomes = [
            restarted.check(GOOD, SOURCES),
            restarted.check(GOOD, SOURCES, id="before"),
            restarted.repair(GOOD, SOURCES),
            restarted.repair(UNBACKED, SOURCES, generator=generator),
        ]

    for outcome in outcomes:
        assert (outcome.decision, outcome.report.decision, outcome.answer) == (
            "block",
            "block",
            None,
        )
        assert "3 answers in a row" in outcome.report.reasons[0]
    assert generator.requests == []
    [alert] = webhook.alerts
    assert (alert["pipeline"], alert["blocking"]) == ("default", True)
    assert caplog.text.count("circuit breaker") == 1
    assert gate.for_pipeline("other").check(GOOD, SOURCES).passed

    Breaker(store, "default").reset("kim", "The index is rebuilt.")

    assert gate.check(GOOD, SOURCES).passed
    events = [
        (entry.decision, entry.actor) for entry in store.log.entries() if entry.kind == "breaker"
    ]
    assert events == [("opened", None), ("reset", "kim")]
    with pytest.raises(ConflictError, match="not open"):
        gate.breaker.reset("kim", "Again.")


def test_it_can_alert_only_and_survives_a_failing_webhook(make_gate, webhook, caplog):
    webhook.status = 500
    gate = make_gate(breaker_action="alert", breaker_webhook=webhook.url)
    trip(gate)

    assert gate.breaker.state().is_open
    assert gate.check(GOOD, SOURCES).passed
    assert [alert["blocking"] for alert in webhook.alerts] == [False]
    assert "status 500" in caplog.text
    assert "secret" not in caplog.text


def test_a_judge_that_is_down_opens_it(store):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        judge = {"judge": "big", "judge_url": f"http://127.0.0.1:{silent.getsockname()[1]}/v1"}
        gate = Gate(store=store, judge_all=True, breaker_window=2, **judge)
        outcome = gate.check(GOOD, SOURCES)
    assert outcome.decision == "block"
    assert "scoring failed for 2 of the last 2" in outcome.report.reasons[0]


def test_repair_attempts_and_offline_runs_do_not_count(gate, store):
    gate.repair(UNBACKED, SOURCES, generator=Scripted(FOUR_BAD))
    store.record_many(verified(str(n), verdicts=(UNSUPPORTED,) * 4) for n in range(3))
    assert not gate.breaker.state().is_open


def test_a_bad_webhook_is_refused_at_the_start(make_gate):
    with pytest.raises(InputError, match="breaker_webhook"):
        make_gate(breaker_webhook="file:///alerts")
