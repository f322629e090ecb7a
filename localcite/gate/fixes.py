"""The fixes that need no model: re-point, add or drop a citation, and restore a quotation."""

from collections.abc import Iterator
from typing import Literal

from localcite.gate.editing import Edit, cited_ids, edited
from localcite.report import ClaimReport, Classification, Decision, Report, Status
from localcite.store.records import Fix

# A source that denies the claim is not padding: dropping it would hide a conflict.
_PADDING = (Classification.UNSUPPORTED_CLAIM, Classification.CITATION_NOT_FOUND)
_SURE_ENOUGH_TO_MOVE = 0.8


def propose_fixes(report: Report) -> list[Fix]:
    return [fix for index, claim in enumerate(report.claims) for fix in _fixes(index, claim)]


def fixes_to_apply(report: Report) -> list[Fix]:
    """None for an answer that passes as it is, or that a planted instruction may have shaped."""
    left_alone = report.decision is Decision.PASS or any(each.suspect for each in report.sources)
    return [] if left_alone else propose_fixes(report)


def apply_fixes(report: Report, fixes: list[Fix]) -> str:
    """The report's answer with these of its fixes made. The result is yet to be verified."""
    wanted = {fix.claim: fix.after for fix in fixes if fix.kind != "restore_quote"}
    rewordings = [
        edit
        for fix in fixes
        if fix.kind == "restore_quote"
        for quoted, edit in _true_words(report.claims[fix.claim])
        if [quoted] == fix.before
    ]
    return edited(report, wanted, rewordings=rewordings)


def _fixes(index: int, claim: ClaimReport) -> Iterator[Fix]:
    def fix(
        kind: Literal["repoint", "add", "drop", "restore_quote"],
        before: list[str],
        after: list[str],
        description: str,
    ) -> Fix:
        return Fix(
            kind=kind,
            claim=index,
            claim_text=claim.text,
            before=before,
            after=after,
            description=description,
        )

    # A fix must not make a doubt or a disagreement vanish.
    doubtful = any(v.verification_status is Status.INSUFFICIENT_CONTEXT for v in claim.verdicts)
    if doubtful or any(not conflict.disclosed for conflict in claim.conflicts):
        return
    cited, better = cited_ids(claim), claim.suggested_source
    if not cited and better:
        yield fix("add", [], [better], f"Cite source {better}, which backs the claim.")
    elif any(citation.citation_supported for citation in claim.citations):
        if padding := [c.citation_id for c in claim.citations if c.classification in _PADDING]:
            kept = [id_ for id_ in cited if id_ not in padding]
            yield fix("drop", cited, kept, f"Drop {_named(padding)}: no part rests on it.")
    elif better and claim.suggested_support >= _SURE_ENOUGH_TO_MOVE:
        yield fix("repoint", cited, [better], f"Cite source {better} instead of {_named(cited)}.")
        return
    for quoted, edit in _true_words(claim):
        yield fix("restore_quote", [quoted], [edit.text], f'Quote "{edit.text}", not "{quoted}".')


def _true_words(claim: ClaimReport) -> list[tuple[str, Edit]]:
    """Each altered quotation, with the edit that restores it from the best source."""
    exact = any(each.citation_supported and not each.misquotes for each in claim.verdicts)
    worst_first = sorted([] if exact else claim.verdicts, key=lambda verdict: verdict.support)
    actual = {each.quoted: each.actual for verdict in worst_first for each in verdict.misquotes}
    return [
        (quoted.text, Edit(quoted.start, quoted.end, " ".join(words.text.split())))
        for quoted, words in actual.items()
    ]


def _named(ids: list[str]) -> str:
    return f"source{'s' if len(ids) > 1 else ''} {', '.join(ids)}"
