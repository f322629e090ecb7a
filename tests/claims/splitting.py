from localcite.case import Case
from localcite.claims import split_answer

SOURCES = {"1": "The Pro plan is popular. Clause [7] covers fees.", "2": "Two.", "3": "Three."}


def split(answer, sources=SOURCES, **fields):
    return split_answer(Case.parse({"answer": answer, "sources": sources, **fields}))


def read(answer, sources=SOURCES, **fields):
    """Each claim as "statement <ids>", with "~" before borrowed ids."""
    return [
        f"{claim.statement} <{'~' * claim.borrowed}{','.join(claim.citation_ids)}>"
        for claim in split(answer, sources, **fields).claims
    ]
