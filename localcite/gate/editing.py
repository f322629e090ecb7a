"""Changes what an answer's claims cite, leaving every other character as it was."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from localcite.report import ClaimReport, Marker, Report

NOT_FOUND = "[CITATION NOT FOUND]"
REMOVED = "[CLAIM REMOVED]"

_CLOSING_PUNCTUATION = ".!?,;:。！？"
_JOINER = re.compile(r"[ ,;&]*(?:and +)?")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def cited_ids(claim: ClaimReport) -> list[str]:
    """What the answer cites for the claim, as opposed to what was found to fit it."""
    return [each.citation_id for each in claim.citations] if claim.citation_present else []


def edited(
    report: Report,
    wanted: Mapping[int, Sequence[str]],
    *,
    removed: Iterable[int] = (),
    rewordings: Iterable[Edit] = (),
) -> str:
    """The answer with each claim in `wanted` citing those ids, and the `removed` claims gone.

    `NOT_FOUND` may stand among the ids. A claim that cites without a marker of its own, as by
    borrowing the next one, is given one if it would otherwise lose its source.
    """
    numbered, removed = _cites_by_number(report), set(removed)
    wanted = {**wanted, **dict.fromkeys(removed, ())}
    lost = {
        id_ for n, ids in wanted.items() for id_ in cited_ids(report.claims[n]) if id_ not in ids
    }
    lasting = {id_ for marker in report.markers for id_ in marker.citation_ids} - lost
    edits = list(rewordings)
    next_marker_changes = False
    for index, claim in reversed(list(enumerate(report.claims))):
        ids = wanted.get(index, cited_ids(claim))
        changes = index in wanted or (next_marker_changes and not claim.markers)
        if index in removed:
            edits.append(Edit(claim.start, claim.end, REMOVED))
        elif claim.markers and index in wanted:
            edits += _recite(report.answer, claim, ids, numbered)
        elif ids and not claim.markers and (changes or not lasting.issuperset(ids)):
            edits.append(_append(claim, _written(ids, numbered)))
        next_marker_changes = changes
    return _apply(report.answer, edits)


def with_marker(sentence: str, source_id: str) -> str:
    """A sentence, ending with its source's marker and a full stop."""
    sentence = sentence.strip()
    words = sentence.rstrip(_CLOSING_PUNCTUATION)
    return f"{words} {_written([source_id], numbered=False)}{sentence[len(words) :] or '.'}"


def _recite(answer: str, claim: ClaimReport, ids: Sequence[str], numbered: bool) -> Iterator[Edit]:
    """Markers that are still wanted stay as written, and new ids go where an old one was."""
    cited = {id_ for marker in claim.markers for id_ in marker.citation_ids}
    new = [id_ for id_ in ids if id_ not in cited]

    def stays(marker: Marker) -> bool:
        return bool(marker.citation_ids) and all(id_ in ids for id_ in marker.citation_ids)

    def remainder(marker: Marker) -> str:
        kept = [id_ for id_ in marker.citation_ids if id_ in ids]
        return marker.text if stays(marker) else _written(kept, numbered)

    for run in sorted(_runs(answer, claim.markers), key=lambda run: all(map(stays, run))):
        if new or not all(map(stays, run)):
            text, new = "".join(map(remainder, run)) + _written(new, numbered), []
            # "Passage 2 says" is part of its sentence, and cannot simply be taken out.
            if not text and run[0].text[0].isalpha():
                text = _written(ids, numbered)
            start = run[0].start
            yield Edit(start - (not text and answer[start - 1 : start] == " "), run[-1].end, text)


def _runs(answer: str, markers: list[Marker]) -> list[list[Marker]]:
    """Groups such as `[1], [2] and [3]`, which are rewritten whole to leave no stray comma."""
    runs: list[list[Marker]] = []
    for marker in markers:
        if runs and _JOINER.fullmatch(answer, runs[-1][-1].end, marker.start):
            runs[-1].append(marker)
        else:
            runs.append([marker])
    return runs


def _cites_by_number(report: Report) -> bool:
    return bool(report.markers) and all(
        re.fullmatch(r"\[[\d\s,;–-]+\]", marker.text) for marker in report.markers
    )


def _written(ids: Sequence[str], numbered: bool) -> str:
    def marker(id_: str) -> str:
        if id_ == NOT_FOUND:
            return id_
        return f"[{id_}]" if numbered and id_.isdigit() else f"[Source: {id_}]"

    return "".join(map(marker, ids))


def _append(claim: ClaimReport, text: str) -> Edit:
    """Put a marker before the claim's full stop, or inside a table row's last cell."""
    end = claim.start + len(claim.text.rstrip(_CLOSING_PUNCTUATION + "| "))
    return Edit(end, end, f" {text}")


def _apply(answer: str, edits: list[Edit]) -> str:
    """An edit inside another, such as a marker within a restored quotation, gives way to it."""
    pieces, done = [], 0
    for start, end, text in sorted(edits):
        if start >= done:
            pieces += [answer[done:start], text]
            done = end
    return "".join([*pieces, answer[done:]])
