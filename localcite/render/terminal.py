"""The report in a terminal: the answer marked by verdict, then each problem beside its evidence."""

from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from localcite.render.labels import NEXT_STEPS, TITLES, mark
from localcite.render.printable import printable
from localcite.report import (
    Citation,
    ClaimReport,
    Classification,
    Decision,
    EvidenceSpan,
    Report,
    SourceReport,
)

_WIDEST = 100
_LONGEST_EVIDENCE = 400
_DECISION_STYLE = {Decision.PASS: "green", Decision.REVIEW: "yellow", Decision.BLOCK: "red"}


def print_report(report: Report, console: Console | None = None) -> None:
    console = console or Console()
    numbers = {at: number for number, at in enumerate(_problems(report), start=1)}
    parts = [
        _marked_answer(report, numbers),
        *(_problem(report.claims[at], number) for at, number in numbers.items()),
        *(_suspect(source) for source in report.sources if source.suspect),
        _decision(report),
    ]
    console.print(Group(*parts), width=min(console.width, _WIDEST))


def _problems(report: Report) -> Iterator[int]:
    for at, claim in enumerate(report.claims):
        corrected = any(verdict.correction_instruction for verdict in claim.verdicts)
        if claim.hallucination_flag or claim.conflicts or corrected:
            yield at


def _marked_answer(report: Report, numbers: dict[int, int]) -> RenderableType:
    text, position = Text(), 0
    for at, claim in sorted(enumerate(report.claims), key=lambda pair: pair[1].start):
        sign, style = mark(claim)
        start = max(claim.start, position)
        text.append(printable(report.answer[position:start]), "dim")
        text.append(f"{sign}{numbers.get(at, '')} ", f"bold {style}")
        text.append(printable(report.answer[start : claim.end]), style)
        position = max(claim.end, position)
    text.append(printable(report.answer[position:].rstrip()), "dim")
    return Panel(text, title="Answer", title_align="left", border_style="dim")


def _problem(claim: ClaimReport, number: int) -> RenderableType:
    sign, style = mark(claim)
    faults = [verdict for verdict in claim.verdicts if verdict.correction_instruction]
    titles = [TITLES[verdict.classification] for verdict in faults]
    titles += ["Sources disagree"] * bool(claim.conflicts)
    heading = ", ".join(dict.fromkeys(titles)) or TITLES[Classification.UNSUPPORTED_CLAIM]
    rows: list[tuple[str, str | Text]] = [("Claim", _claim_text(claim))]
    for verdict in faults:
        rows += _verdict_rows(verdict, claim.citation_present)
    for conflict in claim.conflicts:
        rows += _evidence_rows(f"But source {conflict.source_id}", conflict.source_evidence)
    return _section(
        f"{sign}{number} {heading}{'' if claim.citation_present else ' (uncited)'}", style, rows
    )


def _claim_text(claim: ClaimReport) -> Text:
    text, position = Text(), 0
    for part in claim.unsupported_parts:
        text.append(printable(claim.text[position : part.start - claim.start]))
        text.append(printable(part.text), "underline")
        position = part.end - claim.start
    return text.append(printable(claim.text[position:]))


def _verdict_rows(verdict: Citation, cited: bool) -> list[tuple[str, str | Text]]:
    label = f"{'Source' if cited else 'Closest: source'} {verdict.citation_id}"
    evidence = _evidence_rows(label, verdict.source_evidence) or [(label, Text("—", "dim"))]
    return [*evidence, ("Why", verdict.explanation), ("Fix", verdict.correction_instruction)]


def _evidence_rows(label: str, spans: list[EvidenceSpan]) -> list[tuple[str, str | Text]]:
    if not spans:
        return []
    shown = " … ".join(span.text for span in sorted(spans[:2], key=lambda span: span.start))
    page = f", page {spans[0].page}" if spans[0].page else ""
    return [(label + page, _excerpt(shown))]


def _suspect(source: SourceReport) -> RenderableType:
    word, style = ("Poisoned", "red") if source.poisoned else ("Suspect", "yellow")
    rows: list[tuple[str, str | Text]] = [
        (indicator.rule, _excerpt(indicator.text)) for indicator in source.poisoning_indicators
    ]
    return _section(
        f"! {word} source {source.id} (risk {source.contamination_risk:.2f})", style, rows
    )


def _excerpt(text: str) -> Text:
    excerpt = Text(printable(" ".join(text.split())), "italic")
    excerpt.truncate(_LONGEST_EVIDENCE, overflow="ellipsis")
    return excerpt


def _section(heading: str, style: str, rows: list[tuple[str, str | Text]]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", min_width=9, max_width=22, overflow="fold")
    table.add_column(overflow="fold")
    for label, content in rows:
        table.add_row(_line(label), content if isinstance(content, Text) else _line(content))
    return Group(
        Text(), _line(heading, f"bold {style}"), Padding(table, (0, 0, 0, 3), expand=False)
    )


def _decision(report: Report) -> RenderableType:
    totals = report.audit.overall_assessment
    summary = (
        f"{totals.accurate_citations} of {totals.total_citations} citations accurate, "
        f"trust {report.trust.aggregate_trustworthiness_score:.2f}."
    )
    if report.abstained:
        summary = "The answer makes no claim."
    badge = f" {report.decision.upper()} ", f"bold reverse {_DECISION_STYLE[report.decision]}"
    notes = [*report.reasons, *report.warnings]
    if uncited := [
        claim for claim in report.claims if claim.suggested_source and not claim.citation_present
    ]:
        backers = ", ".join(dict.fromkeys(str(claim.suggested_source) for claim in uncited))
        notes.append(f"Backed but not cited: {len(uncited)} of the claims (source {backers}).")
    return Group(
        Text(),
        Text.assemble(badge, f" {summary} {NEXT_STEPS[report.next_step]}"),
        *(_line(f"   - {note}") for note in notes),
    )


def _line(text: str, style: str = "") -> Text:
    """Users' text on one line, so that it cannot pose as a part of the report."""
    return Text(printable(text).replace("\n", " "), style)
