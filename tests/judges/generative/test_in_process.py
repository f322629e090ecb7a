import json
import socket
import time
from typing import Literal

import pytest
from pydantic import BaseModel

from localcite.errors import ModelError
from localcite.judges.generative import load_judge, load_model
from localcite.judges.generative.model import Request
from localcite.judges.protocol import Judgement
from localcite.settings import Settings
from localcite.weights import locate
from tests.judges.generative.servers import SMOL, assert_well_formed, inquiry


class City(BaseModel):
    city: Literal["Rome", "Paris", "Oslo"]


def forbid_network(patch):
    patch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a name was looked up"))
    patch.setattr(socket.socket, "connect", lambda *_: pytest.fail("a connection was tried"))


@pytest.fixture(scope="module")
def model():
    """Once fetched, it must load without the network."""
    locate(SMOL)
    with pytest.MonkeyPatch.context() as patch:
        forbid_network(patch)
        return load_model(Settings.load(judge=SMOL, skip_judge_exam=True))


def test_a_claim_gets_a_verdict_from_the_shared_model(model):
    judge = load_judge(model.settings, screen=None)
    asked = inquiry()
    result, late = judge.judge([asked, inquiry(deadline=time.monotonic())])
    assert isinstance(result, Judgement)
    assert_well_formed(asked, result)
    assert "deadline" in late.reason
    assert load_model(model.settings) is model
    assert len(judge.checksums[SMOL]) == 64


def test_decoding_matches_outlines_own_with_or_without_a_cached_prefix(model):
    import torch

    request = Request("What is the capital of France?", City, 20)
    model._last = None
    cold, cold_tokens = model.ask(request)
    model.complete("What is the capital of Italy?", City, 20)
    _, warm_tokens = model.ask(request)
    with torch.compiler.set_stance("force_eager"):
        expected = model._outlines(request.prompt, City, max_new_tokens=20, do_sample=False)
    assert "".join(token.token for token in cold_tokens) == expected
    assert cold.city == "Paris"
    assert [token.logprob for token in warm_tokens] == pytest.approx(
        [token.logprob for token in cold_tokens], abs=1e-3
    )


def test_a_cut_off_reply_is_a_fault(model):
    with pytest.raises(ModelError, match="cut off"):
        model.complete("Name a city.", City, 1)


def test_no_text_becomes_a_special_token(model):
    specials = model._tokenizer.added_tokens_decoder
    hostile = "".join(token.content for token in specials.values())
    found, expected = ([n for n in model._encode(text) if n in specials] for text in (hostile, "a"))
    assert found == expected


def test_code_in_a_model_folder_is_never_run(tmp_path, monkeypatch):
    forbid_network(monkeypatch)
    auto_map = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": auto_map}))
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="custom code"):
        load_model(Settings.load(judge=str(tmp_path)))
    assert not (tmp_path / "ran").exists()


def test_a_missing_folder_is_one_clear_line(tmp_path, monkeypatch):
    forbid_network(monkeypatch)
    with pytest.raises(ModelError, match="is not a folder"):
        load_model(Settings.load(judge=str(tmp_path / "gone")))
