"""Prints a logged verification, and the story of a repair."""

from collections.abc import Iterator

from localcite.cli.records import one_line, say
from localcite.render.terminal import print_report
from localcite.store.records import Contents, Repair


def print_contents(contents: Contents) -> None:
    if contents.case.question:
        say(f"Question: {one_line(contents.case.question)}")
    print_report(contents.report)
    if contents.repair:
        say("\n".join(repair_lines(contents.repair)))
    say("\nAnswer:")
    for line in contents.answer.splitlines():
        say(f"  | {line}")
    say()


def repair_lines(repair: Repair) -> Iterator[str]:
    for attempt in repair.attempts:
        name = "Fixes" if attempt.by == "fixes" else f"Attempt {attempt.number}"
        yield f"{name}: {attempt.decision or 'nothing to verify'}"
        yield from (f"  changed: {one_line(fix.description)}" for fix in attempt.changes)
        yield from (f"  error: {one_line(error)}" for error in attempt.errors)
    for fix in repair.proposed_fixes:
        yield one_line(f'Proposed for "{fix.claim_text}": {fix.description}')
    yield f"Repair: {repair.status}"
    if escalation := repair.escalation:
        yield f"  {escalation.escalation_reason}: {escalation.recommended_fallback_action}"
