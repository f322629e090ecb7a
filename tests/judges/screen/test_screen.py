import json

import numpy as np
import pytest

from localcite import ModelError, Settings, Source
from localcite.evidence import SourceIndex
from localcite.judges.protocol import Inquiry, Relation, Unjudged
from localcite.judges.screen import Screen
from localcite.judges.screen.classifier import load_tokenizer
from localcite.judges.screen.model import ScreenModel
from localcite.judges.screen.onnx_runner import OnnxRunner
from localcite.judges.screen.torch_runner import TorchRunner

LEAVE = "Full-time staff receive 25 days of paid leave each year."
FILLER = " ".join(f"Depot {n} was inspected and its paperwork was in order." for n in range(20))


def ask(screen, statement, text):
    return screen.judge([Inquiry(statement, (SourceIndex(Source(id="1", text=text)),))])[0]


@pytest.fixture(scope="module")
def screen(verifier):
    return verifier.panel.screen


@pytest.mark.parametrize(
    ("statement", "text", "relation"),
    [
        ("Full-time employees get 25 paid days off a year.", LEAVE, Relation.SUPPORTED),
        (LEAVE[:-1] + " and a free gym membership.", LEAVE, Relation.PARTIAL),
        ("The drug always causes nausea.", "The drug sometimes causes nausea.", Relation.DISTORTED),
        ("The canteen serves breakfast.", LEAVE, Relation.ABSENT),
        ("Full-time staff receive no paid leave.", LEAVE, Relation.CONTRADICTED),
    ],
)
def test_it_tells_the_five_relations_apart(screen, statement, text, relation):
    assert ask(screen, statement, text).relation is relation


def test_the_int8_graph_agrees_with_transformers(verifier):
    cache_dir = verifier.settings.cache_dir
    model = ScreenModel.named(None, cache_dir)
    # The long pair reaches the logarithmic position buckets.
    pairs = [
        (LEAVE, "Staff get leave."),
        (LEAVE, "Staff get no leave."),
        (f"{LEAVE} {FILLER}", LEAVE),
    ]
    encodings = load_tokenizer(model).encode_batch(pairs)
    tuned = np.array(OnnxRunner(model, cache_dir, threads=None).run(encodings))
    reference = np.array(TorchRunner(model, "cpu").run(encodings))
    assert tuned.argmax(axis=1).tolist() == reference.argmax(axis=1).tolist()
    assert np.abs(tuned - reference).mean() < 0.2


def test_a_passage_in_other_words_is_found_by_meaning(screen):
    text = f"{FILLER} The physician purchased a new automobile. {FILLER}"
    judgement = ask(screen, "A doctor bought a car.", text)
    assert judgement.evidence[0].reading == "The physician purchased a new automobile."


def test_a_claim_too_long_to_read_is_not_cut(screen):
    result = ask(screen, f"{LEAVE} " * 100, LEAVE)
    assert isinstance(result, Unjudged)
    assert "too long" in result.reason


def test_special_tokens_in_a_source_stay_text(verifier):
    tokenizer = load_tokenizer(ScreenModel.named(None, verifier.settings.cache_dir))
    assert tokenizer.encode("a [SEP] b", "c").ids.count(tokenizer.token_to_id("[SEP]")) == 2


@pytest.mark.parametrize(
    "sentence", ["Die Kündigungsfrist beträgt sechs Wochen.", "该工厂于2019年开业。"]
)
def test_another_language_is_not_passed_even_verbatim(screen, sentence):
    assert isinstance(ask(screen, sentence, sentence), Unjudged)


def test_the_multilingual_screen_judges_german():
    screen = Screen(Settings(multilingual=True))
    text = "Die Kündigungsfrist beträgt sechs Wochen."
    assert ask(screen, "Man kann mit einer Frist von sechs Wochen kündigen.", text).support > 0.5
    assert ask(screen, "Es gibt keine Kündigungsfrist.", text).support < 0.5


def test_another_classifier_is_read_by_its_own_labels():
    screen = Screen(Settings(screen="cross-encoder/nli-deberta-v3-xsmall"))
    assert ask(screen, "Staff receive paid leave.", LEAVE).relation is Relation.SUPPORTED
    assert ask(screen, "Staff receive no leave.", LEAVE).relation is Relation.CONTRADICTED
    assert "cross-encoder/nli-deberta-v3-xsmall" in screen.checksums


def test_a_classifier_whose_labels_say_nothing_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(
        json.dumps({"id2label": {"0": "LABEL_0", "1": "LABEL_1"}})
    )
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(ModelError, match="not an entailment classifier"):
        Screen(Settings(screen=str(tmp_path)))


@pytest.mark.parametrize(
    "frame", ["According to the Health Minister, {}", "Dana Reyes said that {}"]
)
def test_a_named_speaker_is_part_of_the_claim(screen, frame):
    claim = frame.format("the clinic opens on Monday.")
    assert ask(screen, claim, "The clinic opens on Monday.").support < 0.5
    assert ask(screen, claim, claim).support > 0.5
