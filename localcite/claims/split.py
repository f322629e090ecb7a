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
from localcite.claims.leads import Lead, is_premise
from localcite.claims.markers import Mark
from localcite.claims.prose import Bounds, Prose
from localcite.claims.references import reference_blocks
from localcite.claims.replies import as_answer, as_yes_or_no, opens_with_assent
from localcite.claims.skipping import Reason, clause_ends, figures, is_question, reason_to_skip
from localcite.claims.statements import finished, with_antecedent, without_label
from localcite.claims.tables import row_parts
from localcite.claims.types import SplitAnswer
from localcite.errors import InputError
from localcite.text import WORD, sentence_spans, terms, trimmed

_LONGEST_CONTEXT = 400
_LAST_PAUSE = re.compile(r"(.{1,400}(?:[,;](?= )|—|(?= so ))) ?(?=\S)")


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
        opening = self.prose.plain(0, min(len(case.answer), 100))
        assents = self.blocks and opens_with_assent(opening, case.question)
        self.assent_at = self.blocks[0].start if assents else None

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
        for start, end in self._sentences(block):
            text, marks = self.prose.plain(start, end), self.prose.marks_in(start, end)
            may_lead = end == block.end and (block in self.parents or block.kind is Kind.HEADING)
            if given := self._given_in(start, end):
                self._read_around(block, given, start, end)
            elif marks and self.drafts and not may_lead and not WORD.search(unframed(text)):
                self._cite_earlier(marks, end, is_summary=text.endswith(":"))
            elif not (end == block.end and self._read_lead(block, start, end, text)):
                self._read_sentence(block, start, end, text)

    def _sentences(self, block: Block) -> list[Bounds]:
        """A block's sentences, with what its lead-in asserts as one of its own."""
        sentences = self.prose.sentences(block.start, block.end)
        if sentences and self.prose.plain(*sentences[-1]).endswith(":"):
            start, end = sentences[-1]
            if pause := _LAST_PAUSE.match(self.case.answer, start, end):
                head, tail = (start, pause.end(1)), (pause.end(), end)
                if is_premise(self.prose.plain(*head), self.prose.plain(*tail)):
                    sentences[-1:] = [head, tail]
        return sentences

    def _read_sentence(self, block: Block, start: int, end: int, text: str) -> None:
        if is_question(text) and not self._is_checkable(start, end, text):
            self.skipped.append((start, end, Reason.QUESTION))
            self.question = text
            return
        for first, last in self._without_asides(start, end, text):
            for part in split_clauses(self.prose, first, last):
                self._add(block, part)

    def _cite_earlier(self, marks: list[Mark], end: int, *, is_summary: bool = False) -> None:
        """Give lone markers to the last claim; "Sources: [1], [2]" lends them to all before."""
        ids = unique(mark.ids for mark in marks)
        if is_summary:
            for draft in itertools.takewhile(lambda d: not d.lent, reversed(self.drafts)):
                draft.lent = () if draft.given else ids
            if len(ids) > 1 and all(source_id in self.sources for source_id in ids):
                return
        last = self.drafts[-1]
        last.marks += marks
        skipped_since = self.skipped and self.skipped[-1][0] > last.start
        if not (skipped_since or self._given_in(last.start, end)):
            last.end = end

    def _without_asides(self, start: int, end: int, text: str) -> list[Bounds]:
        """Skip a sentence's refusals and pleasantries, and return the spans that remain."""
        cuts = clause_ends(self.case.answer, start, end)
        about_sources = "the passage" in (text[:11].lower(), self.previous[:11].lower())
        kept: list[Bounds] = []
        first = start
        for last in cuts:
            words = text if len(cuts) == 1 else self.prose.plain(first, last)
            reason = reason_to_skip(words, refused=self.refused, about_sources=about_sources)
            reason = None if first == self.assent_at else reason
            adjoins = bool(kept) and kept[-1][1] == first
            is_opening = reason is Reason.MARKUP or words.lower().startswith(("if ", "without "))
            if is_opening and last < end:
                continue
            is_filler = reason is Reason.MARKUP and adjoins
            if reason and not is_filler and not self._is_checkable(first, last, words):
                self.skipped.append((first, last, reason))
                self.refused |= reason is Reason.REFUSAL
            elif adjoins:
                kept[-1] = (kept[-1][0], last)
            else:
                kept.append((first, last))
            first = last
        return kept

    def _is_checkable(self, start: int, end: int, text: str) -> bool:
        """Whether a span carries a marker, a quotation or a figure that the question lacks."""
        cites = self.prose.marks_in(start, end) or self.prose.quotations_in(start, end)
        return bool(cites or figures(text) - self.asked_figures)

    def _read_lead(self, block: Block, start: int, end: int, words: str) -> bool:
        """Note a heading or lead-in for the blocks under it; true if it is no claim itself."""
        is_heading = block.kind is Kind.HEADING
        has_colon = words.endswith((":", "："))
        is_label = (
            block in self.parents and len(words) < 60 and not re.search(r"[.!?。]\W*$", words)
        )
        if not (is_heading or is_label or has_colon) or start == self.assent_at:
            return False
        reason = reason_to_skip(words, refused=False)
        if reason is Reason.DISCLOSURE and not self._is_checkable(start, end, words):
            return False
        marks = self.prose.marks_in(start, end)
        lead = self._note_lead(block, unframed(f"{words} "), marks)
        if words.endswith("?"):
            return False
        checkable = self._is_checkable(start, end, words)
        is_missing = any(i not in self.sources for mark in marks for i in mark.ids)
        asserts = Lead(unframed(f"{words} ")).asserts and (checkable or not lead.announces)
        stands_alone = block not in self.parents and block.kind is Kind.ITEM
        if asserts or is_missing or stands_alone or self.prose.quotations_in(start, end):
            return False
        if checkable and unframed(words) and (is_heading or not has_colon):
            return False
        self.refused |= reason is Reason.REFUSAL
        if checkable:
            lead.binds |= bool(figures(words) - self.asked_figures)
            draft = Draft(start, end, finished(lead.text or words), marks, block.paragraph)
            self.skipped_leads.append(_SkippedLead(lead, draft))
        self.skipped.append((start, end, Reason.HEADING if is_heading else Reason.LEAD_IN))
        self.previous = lead.text or self.previous
        return True

    def _note_lead(self, block: Block, text: str, marks: list[Mark]) -> Lead:
        """Record what a block hands down to those under it, including what it was handed."""
        outer = self.leads.get(block.parent) or Lead("")
        if outer.matters:
            text = outer.introduce(text, self.sources)
        ids = unique(mark.ids for mark in marks) or outer.ids
        lead = Lead(text, ids, outer.matters, block.kind is Kind.HEADING, outer)
        self.leads[block] = lead
        return lead

    def _read_row(self, row: Block) -> None:
        prose, header = self.prose, row.parent
        if row.kind is Kind.HEADER_ROW or not header:
            marks = prose.marks_in(row.start, row.end)
            lead = self._note_lead(row, "", marks)
            self.skipped.append((row.start, row.end, Reason.HEADING))
            words = prose.plain(row.start, row.end).strip("| ")
            draft = Draft(row.start, row.end, finished(words), marks, row.paragraph)
            if any(i not in self.sources for mark in marks for i in mark.ids):
                self.drafts.append(draft)
            elif self._is_checkable(row.start, row.end, words):
                self.skipped_leads.append(_SkippedLead(lead, draft))
            return
        for part in row_parts(prose, header, row):
            self._add(row, part)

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
                nearest = given[max(0, bisect.bisect(given, first, key=lambda d: d.start) - 1)]
                nearest.marks += marks
            elif is_clause(rest) or reason_to_skip(words, refused=self.refused):
                self._read_sentence(block, *trimmed(self.case.answer, first, last), words)
            else:
                whole = self.prose.plain(max(start, first - 600), min(end, last + 600))
                draft = self._add(block, Part(first, last, whole))
                draft.paragraph = given[0].paragraph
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
            lead.use()
            draft.lent = lead.ids
            if block.kind is Kind.QUOTE and not draft.marks and block.parent:
                draft.ids = lead.ids  # The lead-in and its quotation are one sentence.
        opens_block = not self.drafts or self.drafts[-1].start < block.start
        self._word(draft, lead if opens_block or (lead and lead.binds) else None, block)
        return draft

    def _word(self, draft: Draft, lead: Lead | None, block: Block | None = None) -> None:
        """Turn a draft's plain text into its statement, and add it to the claims."""
        if len(self.drafts) >= MAX_CLAIMS:
            raise InputError(f"answer: over the limit of {MAX_CLAIMS:,} claims")
        is_row = bool(block and block.cells)
        is_bare_item = bool(block and block.kind is Kind.ITEM and not block.parent)
        if draft.start == self.assent_at:
            draft.statement = as_yes_or_no(draft.statement)
        text, label = unframed(draft.statement) or draft.statement, ""
        if not is_row:
            text, label = without_label(text, self.sources)
            text = with_antecedent(text, self.previous)
            if lead and not is_clause(lead.text):
                text = with_antecedent(text, lead.text)
        own = text
        text = lead.introduce(text, self.sources) if lead else text
        if text == own and not is_row:
            is_first = not self.drafts or is_bare_item or self.question != self.case.question
            text = as_answer(text, self.question, is_first=is_first)
            self.question = self.case.question
        nearby = dict.fromkeys([lead.text if lead else "", self.previous, label])
        draft.context = draft.context or " ".join(finished(each) for each in nearby if each)
        draft.statement = finished(text)
        self.previous = draft.statement[:_LONGEST_CONTEXT]
        self.drafts.append(draft)
