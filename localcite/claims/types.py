"""What an answer is split into."""

from dataclasses import dataclass

from localcite.report import Marker, Skipped, Span


@dataclass(frozen=True)
class Claim:
    """One thing that an answer asserts."""

    span: Span
    statement: str
    """The claim as a judge should read it: free of markers, Markdown and neutral framing, and
    completed with what it leans on, such as its subject, lead-in, table headers or question."""
    context: str = ""
    """The text just before the claim. It helps to read the claim, and is never evidence."""
    citation_ids: tuple[str, ...] = ()
    """Source ids as the caller gave them; for a missing source, the text inside the marker."""
    markers: tuple[Marker, ...] = ()
    borrowed: bool = False
    """The ids come from a neighbouring sentence's marker, so they count only if they back it."""
    quotations: tuple[Span, ...] = ()
    """Words presented as someone's own, without the quotation marks."""
    given: bool = False
    """The caller split this claim out."""


@dataclass(frozen=True)
class SplitAnswer:
    claims: list[Claim]
    markers: list[Marker]
    skipped: list[Skipped]
    abstained: bool
