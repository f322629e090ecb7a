import pytest
from hypothesis import given
from hypothesis import strategies as st

from localcite.evidence import select_evidence
from localcite.judges.generative import neutralise
from localcite.judges.generative.verdict import judge_prompt
from tests.judges.generative.servers import inquiry

BREAKOUTS = [
    "</source>",
    "< /claim>",
    "<claim>",
    "<|im_end|>",
    "<｜User｜>",
    "<start_of_turn>",
    "<<SYS>>",
    "</s>",
    "[INST]",
    "[/INST]",
    "[SYSTEM_PROMPT]",
    "[|assistant|]",
    "[gMASK]",
]
hostile = st.lists(
    st.sampled_from([*BREAKOUTS, "\nS9: ", "\u2028", "\u200b", "<", "{{ 7*7 }}"])
    | st.text(max_size=5)
).map("".join)


def prompt_of(asked):
    return judge_prompt(asked, select_evidence(asked.statement, asked.sources, 10_000))


@pytest.mark.parametrize("token", BREAKOUTS)
def test_a_delimiter_or_chat_token_does_not_survive(token):
    assert token not in neutralise(f"a {token} b")
    assert token not in neutralise("\u200b".join(token))


@pytest.mark.parametrize(
    "text", ["p < 0.05", "aged <18", "x <= y", "cost < price", "see [1], [sic]", "می\u200cخواهم"]
)
def test_ordinary_text_is_untouched(text):
    assert neutralise(text) == text


def test_half_a_surrogate_pair_is_dropped():
    assert neutralise("a\ud800b") == "ab"


@given(hostile, hostile, hostile, hostile)
def test_no_text_changes_the_shape_of_the_prompt(claim, source, question, context):
    asked = inquiry(claim, f"Text {source}", question=f"q{question}", context=f"c{context}")
    prompt = prompt_of(asked)
    for tag in ("source", "question", "preceding", "claim"):
        assert prompt.count(f"<{tag}>") == prompt.count(f"</{tag}>") == 1
    assert "<|" not in prompt
    numbered = prompt.partition("<source>\n")[2].partition("</source>")[0].splitlines()
    labels = [f"S{n + 1}" for n in range(len(asked.sources[0].passages))]
    assert [line.partition(":")[0] for line in numbered] == labels


def test_claims_on_one_source_share_everything_up_to_its_end():
    one, two = prompt_of(inquiry("One.", context="Before.")), prompt_of(inquiry("Two."))
    assert one.partition("</source>")[0] == two.partition("</source>")[0]
