import pytest

from localcite.case import Source
from localcite.errors import ModelError
from localcite.gate import RepairRequest
from localcite.gate.model_generator import CitedAnswer, ModelGenerator
from localcite.judges.generative.model import PromptTooLongError
from localcite.settings import Settings
from tests.gate.answers import LEAVE, SOURCES, WRONG_LEAVE

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_real_model_drives_the_loop(make_gate, store):
    """It is too small to be relied on for a correct answer, so the gate must hold either way."""
    gate = make_gate(repair_model=SMALL_MODEL, max_citation_repair_attempts=1)

    outcome = gate.repair(f"{WRONG_LEAVE} [1].", {"1": SOURCES["1"]}, question="How much leave?")

    [attempt] = outcome.repair.attempts
    assert "[Source: " in attempt.answer, attempt.errors
    assert outcome.passed == (attempt.decision == "pass")
    assert "40 days" not in (outcome.answer or "")
    assert store.log.recent(1)[0].facts["generator"] == SMALL_MODEL


def test_a_model_that_cannot_load_is_an_error_once_it_is_needed(make_gate, tmp_path):
    gate = make_gate(repair_model=str(tmp_path))
    assert gate.repair(f"{LEAVE} [1].", SOURCES).passed
    with pytest.raises(ModelError, match="cannot be loaded"):
        gate.repair(f"{WRONG_LEAVE} [1].", SOURCES)


class Cramped:
    """A model with room for so many characters."""

    def __init__(self, room):
        self.room = room

    def complete(self, prompt, schema, max_tokens, deadline):
        self.prompt = prompt
        if len(prompt) > self.room:
            raise PromptTooLongError(len(prompt), self.room)
        return CitedAnswer(claims=[{"source_id": "1", "sentence": f"{LEAVE}."}])


@pytest.fixture
def generate(monkeypatch):
    filler = " ".join(f"Room {number} was repainted in spring." for number in range(300))
    request = RepairRequest(
        question="",
        sources=(Source(id="1", text=f"{filler} {SOURCES['1']} {filler}"),),
        failed_answer=f"{WRONG_LEAVE} [1].",
        errors=(),
        proposed_fixes=(),
        rejected_claims=(),
        attempt=1,
        budget=1,
        max_claims=1,
        regenerate=False,
    )

    def run(model):
        monkeypatch.setattr("localcite.gate.model_generator.load_model", lambda settings: model)
        return ModelGenerator(Settings.load(judge="any"))(request)

    return run


def test_a_source_too_long_for_the_model_is_cut_to_what_matters(generate):
    model = Cramped(1_500)
    assert generate(model) == f"{LEAVE} [Source: 1]."
    assert SOURCES["1"] in model.prompt


def test_a_prompt_that_can_never_fit_is_an_error(generate):
    with pytest.raises(PromptTooLongError):
        generate(Cramped(10))
