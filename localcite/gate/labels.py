"""Turns reviews into labelled claims, taking from each only what the person's decision says."""

from collections.abc import Iterator

from localcite.claims import split_answer
from localcite.gate.editing import cited_ids
from localcite.report import ClaimReport
from localcite.store.records import Contents, Label, Review, digest


def labelled_claims(review: Review, contents: Contents) -> Iterator[dict[str, str]]:
    """Rows for `eval`, `calibrate` and `train`."""
    case, report = contents.case, contents.report
    suspect = {source.id for source in report.sources if source.suspect}
    texts = {s.id: s.text for s in case.sources if s.text.strip() and s.id not in suspect}
    # A judge reads a claim without its markers, and completed with what it leans on.
    split = {claim.span.start: claim for claim in split_answer(case).claims}
    for index, claim in enumerate(report.claims):
        read = split.get(claim.start)
        for ids, label in _labels(index, claim, review, contents):
            if read and read.span.end == claim.end and texts.keys() >= set(ids):
                yield {
                    "id": f"{review.item}:{index}:{'+'.join(ids)}",
                    "claim": read.statement,
                    "source": "\n\n".join(texts[id_] for id_ in ids),
                    "label": label.value,
                    "question": case.question,
                    "context": read.context,
                    # Answers to one question share sources, so they belong in one split.
                    "group": digest(case.question or case.id)[:16],
                }


def _labels(
    index: int, claim: ClaimReport, review: Review, contents: Contents
) -> list[tuple[list[str], Label]]:
    if corrections := [each for each in review.corrections if each.claim == index]:
        return [([each.citation_id], each.label) for each in corrections]
    cited = cited_ids(claim)
    # A fallback does not show the claims as they were, so deciding on it says nothing of them.
    if not cited or contents.answer != contents.case.answer:
        return []
    if review.approved:
        return [(cited, Label.SUPPORTED)]
    # A rejection points at a claim only when it is the only one, and what the item was held for.
    held_for_it = not any(citation.citation_supported for citation in claim.citations)
    alone = len(contents.report.claims) == 1
    clean = not any(source.suspect for source in contents.report.sources)
    return [(cited, Label.NOT_SUPPORTED)] if alone and held_for_it and clean else []
