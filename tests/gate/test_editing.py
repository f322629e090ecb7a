from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from localcite.case import Case
from localcite.claims import split_answer
from localcite.gate.editing import edited

IDS = st.lists(st.sampled_from("1234"), min_size=1, max_size=3, unique=True)
MARKERS = [
    lambda ids: "".join(f"[{id_}]" for id_ in ids),
    lambda ids: f"[{', '.join(ids)}]",
    lambda ids: ", ".join(f"[{id_}]" for id_ in ids),
    lambda ids: f"(Source {' and '.join(ids)})",
]
SHAPES = ["{0} {1}.", "{0}.{1}", "According to {1}, {0}.", "**{0}** {1}!", "{0}."]
SENTENCES = st.tuples(st.sampled_from(SHAPES), st.sampled_from(MARKERS), IDS, st.none() | IDS)


def as_cited(answer):
    """Stands for a report in which every claim's ids count, with no model to judge them."""
    split = split_answer(Case.parse({"answer": answer, "sources": list("abcd")}))
    claims = [
        SimpleNamespace(
            **claim.span.model_dump(),
            markers=list(claim.markers),
            citation_present=bool(claim.citation_ids),
            citations=[SimpleNamespace(citation_id=id_) for id_ in claim.citation_ids],
        )
        for claim in split.claims
    ]
    ids = [set(claim.citation_ids) for claim in split.claims]
    return SimpleNamespace(answer=answer, claims=claims, markers=split.markers), ids


@given(st.lists(SENTENCES, min_size=1, max_size=5), st.sampled_from([" ", "\n\n", "\n- "]))
def test_claims_end_up_citing_what_was_wanted_and_the_rest_keep_their_sources(sentences, joiner):
    answer = joiner.join(
        shape.format(f"Team {number} has 🙂 enough desks", marker(ids))
        for number, (shape, marker, ids, _) in enumerate(sentences, start=11)
    )
    wanted = {index: new for index, (*_, new) in enumerate(sentences) if new}
    report, before = as_cited(answer)

    result = edited(report, wanted)

    _, after = as_cited(result)
    assert len(after) == len(sentences) == result.count("has 🙂 enough desks")
    for index, ids in enumerate(after):
        assert ids == (set(wanted.get(index, before[index])) or ids), result
    assert edited(report, {}) == answer
