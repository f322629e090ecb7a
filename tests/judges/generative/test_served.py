"""Faults and replies that a real server cannot be made to give on demand."""

import ssl
import subprocess
import sys
import threading
import time

import pytest

from localcite.errors import InputError, ModelError
from localcite.judges.generative import replicas
from localcite.judges.protocol import Judgement, Relation, Unjudged
from tests.judges.generative.servers import ScriptedServer, completion, inquiry, verdict

GOOD = verdict("supported")
GOOD_TEXT = GOOD["choices"][0]["message"]["content"]
CUT_OFF = completion(GOOD_TEXT, "length", GOOD["choices"][0]["logprobs"]["content"])
FILLER = " ".join(f"Room {n} was painted in a quiet colour." for n in range(3000))


def hang_up(handler):
    pass


def stall(handler):
    handler.server.closing.wait()


def trickle(handler):
    handler.send(200, {})
    while not handler.server.closing.wait(0.02):
        handler.wfile.write(b" ")


def redirect(handler):
    handler.send(307, {}, location=f"{handler.server.url}/v1/chat/completions")


@pytest.mark.parametrize(
    ("reply", "cause", "tries"),
    [
        (429, "status 429", 4),
        (503, "status 503", 4),
        (hang_up, "cannot be reached", 4),
        (CUT_OFF, "cut off", 2),
        (completion("Yes, supported."), "did not follow the schema", 2),
        (completion(None), "did not follow the schema", 2),
        (verdict("probably"), "did not follow the schema", 2),
        (completion(GOOD_TEXT), "log-probabilities", 1),
        ({"choices": []}, "chat API's form", 1),
        (400, "status 400", 1),
        (401, "LOCALCITE_JUDGE_API_KEY", 1),
        (redirect, "redirects are not followed", 1),
    ],
)
def test_a_fault_is_unjudged_with_its_cause(server, unexamined, reply, cause, tries):
    server.play(reply)
    [result] = unexamined().judge([inquiry()])
    assert result.failed
    assert cause in result.reason
    assert len(server.requests) == tries


@pytest.mark.parametrize("reply", [stall, trickle])
def test_a_reply_that_never_ends_times_out(server, unexamined, reply):
    server.play(reply)
    [result] = unexamined(judge_timeout=1, judge_retries=0).judge([inquiry()])
    assert "timed out" in result.reason


@pytest.mark.parametrize("fault", [429, 500, hang_up, CUT_OFF, completion("Sure!")])
def test_a_passing_fault_is_retried(server, unexamined, fault):
    server.play(fault, verdict("contradicted", 0.8))
    [result] = unexamined().judge([inquiry()])
    assert result.relation is Relation.CONTRADICTED
    assert result.support == pytest.approx(0.2)


def test_a_cut_off_reply_gets_more_room(server, unexamined):
    server.play(CUT_OFF, GOOD)
    unexamined().judge([inquiry()])
    assert server.requests[1]["max_tokens"] == 2 * server.requests[0]["max_tokens"]


def test_pauses_double_and_obey_the_server(server, unexamined, monkeypatch):
    pauses = []
    monkeypatch.setattr(replicas, "FIRST_PAUSE", 1)
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.play(503, 503, lambda handler: handler.send(429, {}, retry_after="20"), GOOD)
    unexamined().judge([inquiry()])
    assert [int(pause) for pause in pauses] == [1, 2, 20]


@pytest.mark.parametrize("reply", [verdict("unclear"), verdict("supported", 0.45)])
def test_an_ambiguous_verdict_is_no_fault_and_is_not_retried(server, unexamined, reply):
    server.play(reply, GOOD)
    [result] = unexamined().judge([inquiry()])
    assert isinstance(result, Unjudged)
    assert not result.failed
    assert len(server.requests) == 1


def test_the_deadline_ends_only_its_own_inquiries(server, unexamined):
    server.reply = lambda prompt: stall if "Slow." in prompt else GOOD
    judge, now = unexamined(judge_concurrency=1), time.monotonic()
    slow, late, free = judge.judge(
        [inquiry("Slow.", deadline=now + 0.3), inquiry("Late.", deadline=now), inquiry()]
    )
    assert "deadline" in slow.reason
    assert "deadline" in late.reason
    assert isinstance(free, Judgement)
    assert not any("Late." in prompt for prompt in server.prompts)


def test_requests_are_concurrent_and_bounded(server, unexamined):
    together, slots = threading.Barrier(3, timeout=30), threading.Semaphore(3)

    def reply(prompt):
        if not slots.acquire(blocking=False):
            return 400
        together.wait()
        slots.release()
        return GOOD

    server.reply = reply
    results = unexamined(judge_concurrency=3).judge([inquiry()] * 12)
    assert all(isinstance(result, Judgement) for result in results)


def test_claims_go_out_by_source_and_come_back_in_order(server, unexamined):
    server.reply = lambda prompt: verdict("supported" if "Cats" in prompt else "absent")
    asked = [inquiry(source=source) for source in ["Cats purr.", "Dogs bark."] * 2]
    results = unexamined(judge_concurrency=1).judge(asked)
    assert ["Cats" in prompt for prompt in server.prompts] == [True, True, False, False]
    assert [result.relation for result in results] == ["supported", "absent"] * 2


def test_replicas_share_the_sources_and_cover_for_each_other(server, unexamined):
    asked = [inquiry(source=f"Room {n} is free.") for n in range(12)] * 2
    with ScriptedServer() as other:
        judge = unexamined(judge_url=f"{server.url}/v1/, {other.url}")
        judge.judge(asked)
        assert server.prompts
        assert other.prompts
        assert not set(server.prompts) & set(other.prompts)
        other.hangs_up = True
        assert all(isinstance(result, Judgement) for result in judge.judge(asked))


def test_replicas_must_serve_one_model(server, unexamined):
    with ScriptedServer() as other:
        other.model["root"] = "/small"
        with pytest.raises(ModelError, match="same model"):
            unexamined(judge_url=[server.url, other.url])


def test_a_dead_server_is_not_waited_for_claim_after_claim(server, unexamined):
    server.play(hang_up)
    judge = unexamined(judge_concurrency=1)
    assert all(result.failed for result in judge.judge([inquiry()] * 50))
    assert len(server.requests) == 4
    server.play(GOOD)
    assert isinstance(judge.judge([inquiry()])[0], Judgement)


def test_a_wrong_model_name_is_answered_with_the_right_ones(unexamined):
    with pytest.raises(ModelError, match=r"does not serve bog.*: big"):
        unexamined(judge="bog")


def test_a_long_source_is_windowed_around_the_claim(server, unexamined):
    source = f"{FILLER} Full-time staff receive 25 days. {FILLER}"
    [result] = unexamined().judge([inquiry(source=source)])
    [prompt] = server.prompts
    assert "staff receive 25 days" in prompt
    assert 1000 < len(prompt.split()) + server.requests[0]["max_tokens"] < 2048
    assert not result.read_whole


def test_a_claim_too_long_to_fit_is_never_cut(server, unexamined):
    [result] = unexamined().judge([inquiry(FILLER)])
    assert "has room for" in result.reason
    assert not server.requests


def test_ollama_gets_no_more_than_the_context_it_has_loaded(server, unexamined):
    server.model = {"id": "big:latest", "owned_by": "library"}
    loaded = {"name": "big:latest", "digest": "ab", "context_length": 3000}
    server.other_paths = {"/api/generate": {}, "/api/ps": {"models": [loaded]}}
    [result] = unexamined(judge_context=32_000).judge([inquiry(source=FILLER)])
    assert isinstance(result, Judgement)
    assert len(server.prompts[0].encode()) < 3000


def test_an_ollama_cloud_model_is_refused(server, unexamined):
    server.model = {"id": "big:120b-cloud", "owned_by": "library"}
    with pytest.raises(ModelError, match="off the premises"):
        unexamined(judge="big:120b-cloud")


def test_the_key_is_sent_and_never_shown(server, unexamined, tmp_path, monkeypatch, caplog):
    caplog.set_level("DEBUG")
    monkeypatch.setenv("LOCALCITE_JUDGE_API_KEY", "hunter2")
    server.play(400)
    [result] = unexamined().judge([inquiry()])
    assert server.authorization == "Bearer hunter2"
    assert "Bearer ***" in result.reason
    assert "hunter2" not in caplog.text

    (tmp_path / "key").write_bytes(b"\xef\xbb\xbfswordfish\r\n")
    unexamined(judge_api_key_file=tmp_path / "key")
    assert server.authorization == "Bearer swordfish"
    with pytest.raises(InputError, match="one line"):
        unexamined(judge_api_key="hunter\n2")


def test_a_private_ca_and_a_client_certificate(unexamined, tmp_path):
    def certificate(name):
        cert, key = tmp_path / f"{name}.pem", tmp_path / f"{name}.key"
        command = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes "
            f"-subj /CN={name} -addext subjectAltName=DNS:localhost"
        )
        subprocess.run([*command.split(), "-out", cert, "-keyout", key], check=True)
        return cert, key

    (ca, server_key), (cert, key) = certificate("server"), certificate("client")
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=cert)
    tls.load_cert_chain(ca, server_key)
    tls.verify_mode = ssl.CERT_REQUIRED
    client = {"judge_client_cert": cert, "judge_client_key": key}
    with ScriptedServer(tls) as server:

        def judged(host="localhost", **settings):
            url = server.url.replace("127.0.0.1", host)
            return unexamined(judge_url=url, **settings).judge([inquiry()])[0]

        assert isinstance(judged(judge_ca=ca, **client), Judgement)
        assert "certificate verify failed" in judged(**client).reason
        assert "mismatch" in judged("127.0.0.1", judge_ca=ca, **client).reason
        assert judged(judge_ca=ca).failed


def test_a_served_judge_needs_no_torch():
    code = "import sys, localcite.judges.generative.served; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
