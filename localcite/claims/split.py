"""Walk an answer's blocks and sentences, and decide what each one is."""

import bisect
import itertools
import re
from dataclasses import dataclass

from localcite.case import MAX_CLAIMS, Case
from localcite.claims.blocks import Block, Kind, read_blocks
from localcite.claims.clauses import Part, split_clauses
from localcite.claims.drafts import Draft, assemble, lend_markers, locate_given
from localcite.claims.framing import unframed
from localcite.claims.grammar import is_clause
from localcite.claims.ids import SourceIds, unique
from localcite.claims.leads import Lead
from localcite.claims.markers import Mark
from localcite.claims.prose import Bounds, Prose
from localcite.claims.references import reference_blocks
from localcite.claims.skipping import CLAUSE_BREAK, Reason, figures, reason_to_skip
from localcite.claims.statements import (
    as_answer,
    finished,
    row_statement,
    with_antecedent,
    without_label,
)
from localcite.claims.types import SplitAnswer
from localcite.errors import InputError
from localcite.text import WORD, sentence_spans, terms, trimmed

_LONGEST_CONTEXT = 400
_LONGEST_HEADER = 200


def split_answer(case: Case) -> SplitAnswer:
    """Cut an answer into claims. Every character ends up in a claim, a marker or `skipped`."""
    return _Splitter(case).split()


@dataclass
class _SkippedLead:
    """A lead-in with a marker or figure: it becomes a claim unless an item carries it."""

    lead: Lead
    draft: Draft


class _Splitter:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.sources = SourceIds(case.sources)
        self.blocks = read_blocks(case.answer)
        self.prose = Prose(case.answer, self.blocks, self.sources, case.question)
        self.given = locate_given(case, self.prose, self.sources)
        self.asked_figures = figures(case.question)
        self.parents = {block.parent for block in self.blocks}
        self.drafts: list[Draft] = []
        self.skipped: list[tuple[int, int, Reason]] = []
        self.leads: dict[Block | None, Lead] = {}
        self.skipped_leads: list[_SkippedLead] = []
        self.question = case.question
        self.previous = ""
        self.refused = False
        self.given_read = 0

    def split(self) -> SplitAnswer:
        references = reference_blocks(self.blocks, self.prose, self.sources)
        for block in self.blocks:
            if block.kind is Kind.CODE or block in references:
                reason = Reason.CODE if block.kind is Kind.CODE else Reason.REFERENCES
                self.skipped.append((block.start, block.end, reason))
            elif block.cells and not self._given_in(block.start, block.end):
                self._read_row(block)
            else:
                self._read_block(block)
        self._read_given(None, len(self.case.answer))
        self.drafts += [each.draft for each in self.skipped_leads if not each.lead.used]
        self.drafts.sort(key=lambda draft: draft.start)
        lend_markers(self.drafts, self.prose)
        return assemble(self.prose, self.drafts, self.skipped)

    def _read_block(self, block: Block) -> None:
        for start, end in self.prose.sentences(block.start, block.end):
            if given := self._given_in(start, end):
                self._read_around(block, given, start, end)
            elif end == block.end and self._read_lead(block, start, end):
                continue
            else:
                self._read_sentence(block, start, end)

    def _read_sentence(self, block: Block, start: int, end: int) -> None:
        text = self.prose.plain(start, end)
        marks = self.prose.marks_in(start, end)
        if marks and not WORD.search(unframed(text)) and self._cite_last_claim(marks, end):
            return
        for first, last in self._without_asides(start, end, text):
            for part in split_clauses(self.prose, first, last):
                self._add(block, part)

    def _cite_last_claim(self, marks: list[Mark], end: int) -> bool:
        """Give markers that stand alone to the claim before them."""
        if not self.drafts:
            return False
        last = self.drafts[-1]
        last.marks += marks
        if not last.given and not (self.skipped and self.skipped[-1][0] > last.start):
            last.end = end
        return True

    def _without_asides(self, start: int, end: int, text: str) -> list[Bounds]:
        """Skip a sentence's refusals and pleasantries, and return the spans that remain."""
        breaks = CLAUSE_BREAK.finditer(self.case.answer, start, min(end, start + 1000))
        cuts = [start, *(match.end() for match in breaks if match.end() < end), end]
        kept: list[Bounds] = []
        for first, last in itertools.pairwise(cuts):
            words = text if len(cuts) == 2 else self.prose.plain(first, last)
            reason = reason_to_skip(words, after_refusal=self.refused)
            adjoins = bool(kept) and kept[-1][1] == first
            is_filler = reason is Reason.MARKUP and len(cuts) > 2 and (adjoins or last < end)
            if reason and not is_filler and not self._is_checkable(first, last, words):
                self.skipped.append((first, last, reason))
                self.refused |= reason is Reason.REFUSAL
                self.question = words if reason is Reason.QUESTION else self.question
            elif adjoins:
                kept[-1] = (kept[-1][0], last)
            else:
                kept.append((first, last))
        return [span for span in kept if self._holds_words(*span)]

    def _holds_words(self, start: int, end: int) -> bool:
        words = unframed(self.prose.plain(start, end) + " ")
        return bool(WORD.search(words) or self.prose.marks_in(start, end))

    def _is_checkable(self, start: int, end: int, text: str) -> bool:
        """Whether a span carries a marker, a quotation or a figure that the question lacks."""
        cites = self.prose.marks_in(start, end) or self.prose.quotations_in(start, end)
        return bool(cites or figures(text) - self.asked_figures)

    def _read_lead(self, block: Block, start: int, end: int) -> bool:
        """Note a heading or lead-in for the blocks under it; true if it is no claim itself."""
        words = self.prose.plain(start, end)
        is_heading = block.kind is Kind.HEADING
        is_label = block in self.parents and not re.search(r"[.!?。]\W*$", words[-5:])
        if not (is_heading or is_label or words.endswith((":", "："))):
            return False
        marks = self.prose.marks_in(start, end)
        outer = self.leads.get(block.parent)
        lead = Lead(unframed(words.rstrip(":： ")), unique(mark.ids for mark in marks))
        lead.ids = lead.ids or (outer.ids if outer else ())
        self.leads[block] = lead
        if words.endswith("?"):
            return False
        checkable = self._is_checkable(start, end, words)
        is_missing = any(i not in self.sources for mark in marks for i in mark.ids)
        asserts = lead.asserts and (checkable or not lead.announces)
        stands_alone = block not in self.parents and block.kind is Kind.ITEM
        if asserts or is_missing or stands_alone or self.prose.quotations_in(start, end):
            return False
        if is_heading and checkable and lead.text:
            return False
        if reason_to_skip(words, after_refusal=False) is Reason.REFUSAL:
            self.refused = True
        if checkable:
            lead.binds = bool(figures(words) - self.asked_figures)
            draft = Draft(start, end, finished(lead.text or words), marks, block.paragraph)
            self.skipped_leads.append(_SkippedLead(lead, draft))
        self.skipped.append((start, end, Reason.HEADING if is_heading else Reason.LEAD_IN))
        self.previous = lead.text or self.previous
        return True

    def _read_row(self, row: Block) -> None:
        prose, header = self.prose, row.parent
        if row.kind is Kind.HEADER_ROW or not header:
            marks = prose.marks_in(row.start, row.end)
            outer = self.leads.get(row.parent)
            lead = Lead("", unique(mark.ids for mark in marks) or (outer.ids if outer else ()))
            self.leads[row] = lead
            self.skipped.append((row.start, row.end, Reason.HEADING))
            words = prose.plain(row.start, row.end).strip("| ")
            draft = Draft(row.start, row.end, finished(words), marks, row.paragraph)
            if any(i not in self.sources for mark in marks for i in mark.ids):
                self.drafts.append(draft)
            elif self._is_checkable(row.start, row.end, words):
                self.skipped_leads.append(_SkippedLead(lead, draft))
            return
        titles = [
            prose.plain(a, min(b, a + _LONGEST_HEADER)) for a, b in header.cells[: len(row.cells)]
        ]
        label = prose.plain(*row.cells[0]) if row.cells else ""
        cells: list[tuple[str, str]] = []
        start = row.start
        for title, (first, last) in itertools.zip_longest(titles[1:], row.cells[1:], fillvalue=""):
            value = unframed(prose.plain(first, last))
            if re.search(r"[^\s—–-]", value):
                cells.append((title, value))
            later = prose.marks_in(last, row.end)
            ends_claim = cells and later and prose.marks_in(first, last)
            if ends_claim and WORD.search(prose.plain(last, later[0].start)):
                self._add(row, Part(start, last, row_statement(label, cells)))
                start, cells, label = last, [], label[:_LONGEST_HEADER]
        if WORD.search(text := row_statement(label, cells)) or prose.marks_in(start, row.end):
            self._add(row, Part(start, row.end, text))

    def _given_in(self, start: int, end: int) -> list[Draft]:
        first = bisect.bisect_right(self.given, start, key=lambda draft: draft.end)
        return self.given[first : bisect.bisect_left(self.given, end, key=lambda d: d.start)]

    def _read_around(self, block: Block, given: list[Draft], start: int, end: int) -> None:
        """Check what the caller's claims leave of a sentence."""
        edges = [start, *(edge for draft in given for edge in (draft.start, draft.end)), end]
        for first, last in zip(edges[::2], edges[1::2], strict=True):
            self._read_given(block, first)
            if first >= last:
                continue
            words, marks = self.prose.plain(first, last), self.prose.marks_in(first, last)
            rest = unframed(words + " ").strip()
            if not terms(rest):
                if marks and not self._cite_last_claim(marks, last):
                    given[0].marks += marks
            elif is_clause(rest) or reason_to_skip(words, after_refusal=self.refused):
                self._read_sentence(block, *trimmed(self.case.answer, first, last))
            else:
                whole = self.prose.plain(max(start, first - 600), min(end, last + 600))
                draft = self._add(block, Part(first, last, whole))
                draft.lent = unique(each.ids for each in given[:20]) or draft.lent
        self._read_given(block, end)

    def _read_given(self, block: Block | None, before: int) -> None:
        """Word the caller's claims that start before a position."""
        while self.given_read < len(self.given) and self.given[self.given_read].start < before:
            draft = self.given[self.given_read]
            self.given_read += 1
            if context := draft.context[-_LONGEST_CONTEXT:]:
                sentences = sentence_spans(context) or [(0, 0)]
                last = re.sub(r" ?\[[^\[\]]*\]", "", context[sentences[-1][0] :])
                self.previous = unframed(" ".join(last.split()))
            lead = Lead(self.previous) if context.rstrip().endswith(":") else None
            self._word(draft, lead or self.leads.get(block.parent if block else None))

    def _add(self, block: Block, part: Part) -> Draft:
        start, end = trimmed(self.case.answer, part.start, part.end)
        draft = Draft(start, end, part.text, self.prose.marks_in(start, end), block.paragraph)
        lead = self.leads.get(block.parent)
        if lead:
            lead.used = True
            draft.lent = lead.ids
            if block.kind is Kind.QUOTE and not draft.marks and block.parent:
                draft.ids = lead.ids  # The lead-in and its quotation are one sentence.
        opens_block = not self.drafts or self.drafts[-1].start < block.start
        self._word(draft, lead if opens_block or (lead and lead.binds) else None, bool(block.cells))
        return draft

    def _word(self, draft: Draft, lead: Lead | None, is_row: bool = False) -> None:
        """Turn a draft's plain text into its statement, and add it to the claims."""
        if len(self.drafts) >= MAX_CLAIMS:
            raise InputError(f"answer: over the limit of {MAX_CLAIMS:,} claims")
        text, label = unframed(draft.statement) or draft.statement, ""
        if not is_row:
            text, label = without_label(text, self.sources)
            text = with_antecedent(text, self.previous)
        own = text
        text = lead.introduce(text) if lead else text
        if text == own and not is_row:
            is_first = not self.drafts or self.question != self.case.question
            text = as_answer(text, self.question, is_first=is_first)
            self.question = self.case.question
        nearby = dict.fromkeys([lead.text if lead else "", self.previous, label])
        draft.context = draft.context or " ".join(finished(each) for each in nearby if each)
        draft.statement = finished(text) or self.case.answer[draft.start : draft.end]
        self.previous = draft.statement[:_LONGEST_CONTEXT]
        self.drafts.append(draft)
