"""The words and signs for verdicts, shared by the terminal and the pages."""

from localcite.report import ClaimReport, Classification

NEXT_STEPS = {
    "show": "The answer can be shown.",
    "repair": "Next: repair the answer.",
    "regenerate": "Next: generate the answer again.",
    "escalate": "Next: ask a person.",
}
TITLES = {
    Classification.EXACT_MATCH: "Exact match",
    Classification.FAITHFUL_PARAPHRASE: "Faithful paraphrase",
    Classification.SEMANTIC_DISTORTION: "Distorted",
    Classification.UNSUPPORTED_CLAIM: "Unsupported",
    Classification.CONTEXT_CONTRADICTION: "Contradicted",
    Classification.FABRICATED_QUOTE: "Fabricated quotation",
    Classification.CITATION_NOT_FOUND: "No such source",
    Classification.VERIFICATION_UNCERTAIN: "Uncertain",
}


def mark(claim: ClaimReport) -> tuple[str, str]:
    """A sign and a colour, so that the verdict also shows without colour."""
    faults = {each.classification for each in claim.verdicts if not each.citation_supported}
    if any(verdict.critical for verdict in claim.verdicts):
        return "✗", "red"
    if faults == {Classification.VERIFICATION_UNCERTAIN}:
        return "?", "yellow"
    if faults or claim.hallucination_flag:
        return "✗", "yellow"
    return ("!", "yellow") if claim.conflicts else ("✓", "green")
