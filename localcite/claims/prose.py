"""An answer's words, with its markers, Markdown and quotations told apart, offsets intact."""

import bisect
import html
import itertools
import re

from localcite.claims.blocks import ATTRIBUTION, Block, Kind
from localcite.claims.ids import SourceIds
from localcite.claims.indirect import define_footnotes, source_column_marks
from localcite.claims.markers import CITING_WORDS, SPEAKS, URL, Mark, find_marks
from localcite.claims.quotations import (
    QUOTE_MARK,
    between_markers,
    is_quotation,
    quoted_pairs,
    spaced,
)
from localcite.text import sentence_spans, trimmed

Bounds = tuple[int, int]

# Each stands in for one character of the answer.
_MARKUP, _SPOKEN, _MARKER = "\0", "\1", "\2"

_CODE_SPAN = re.compile(r"(?<!`)(`{1,3})([^`\n]+)\1(?!`)|\$\$[^$\n]*[\\^=][^$\n]*\$\$")
_MARKDOWN = re.compile(
    rf"""!?\[(?=[^\[\]\n]+\][(\x02])|\]{URL.replace(" ", "[ ]")}|\](?=\x02)(?<!\d\])
    |</?(?:b|i|u|em|strong|p|li|ul|ol|span|div|mark|cite|blockquote|h\d)>
    |<sup>(?=\x02)|(?<=\x02)</sup>|\*{{2,}}|(?<![\w*])[*_]{{1,3}}(?=[^\s*_])|(?<=[^\s*_])[*_]{{1,3}}(?!\w)
    |\\(?=[!-/:-@\[-`])|(?<=\n)[ \t]{{0,8}}>+|[ ]?[\[(]sic[\])]|\[![A-Z]+\]|[\u200b\ufeff]
    |\((?i:see[ ]|sources?:[ ])?\x02[\x02,;\s]*+\)|(?<=\x02)(?:[,;][ ]?|[ ]and[ ])(?=\x02)""",
    re.VERBOSE,
)
_EDIT = re.compile(r"\[(?:\.\.\.|…)\]|\. ?\. ?\.|…|[\[\]]")
_CALLOUT = re.compile(
    r"\W*(?:note|tip|warning|important|caution|summary|disclaimer)\b\W{0,3}[:\]]", re.I
)
_ABBREVIATION = re.compile(
    r"\b(?:approx|appx|ca|cf|viz|vs?|incl|excl|esp|resp|Civ|Crim|Proc|Evid|Supp|Stat|Regs?|Cir"
    r"|Ct|App|Fed|Cal|Ann|Rev|Dept|Prof|Hon|[Ss]ubsecs?|[Pp]aras?|z\.B|bzw|ggf|Nr|Abs)\.(?= )"
    r"|\b(?i:max|min|avg|est|no|nos|pp?|art|sec|ch|cl|vol|tab|ext|tel|s|ss|r)\.(?= [\d$€£§])"
    r"|\b[A-Z]\.(?= (?:[A-Z]\w{0,4}\.|\d))|(?<=\b[Aa]m )\d\d?\.|(?<=\b(?:vom|zum|den) )\d\d?\."
)
_LISTED = re.compile(r",? (?:and |or )?")
_STARTS = re.compile(r"[^,;:.)—―a-z]|[a-z]+[A-Z]")
_MARKER_RUN = re.compile(r"\x02(?:[\0 ]{0,5}\x02)*")
_ENTITY = re.compile(r"&#?\w{2,8};")
_FOR_SENTENCES = str.maketrans({_SPOKEN: "X", **dict.fromkeys(_MARKUP + _MARKER + "\r\n`", " ")})
_STOP = re.compile(r"[.!?。！？]")
_STOP_AT_MARKER = re.compile(
    r"(?:\x02[\0 ]{0,3}[.!?]\0*+\s++|[.!?][\0\"”’']{0,4} ?\x02[\x02\0 ]*+(?<= )"
    r"(?=[\0\"“]{0,4}[a-z]?[A-Z]))(?=[^\x02])"
)
_TIDY = (
    (re.compile(r"\x02[\x02\0]*+"), "\2"),
    (re.compile(r"(?<=\w)\x02(?=[A-Za-z]{2})|<br ?/?>"), " "),
    (re.compile(r"\x01+"), "the passage"),
    (re.compile(r"[\0\x02]"), ""),
    (re.compile(r'(?:(?<=\s)|^)"(?=[\s,.]|$)|^\||\|$'), ""),
    (re.compile(r"\s+"), " "),
    (re.compile(r" (?=[,;:!?)。，]|\.(?!\w))|(?<=\() |(?<=[.!?。]) ?[.。]$|,(?= ?[,.](?!\d))"), ""),
    (re.compile(r"\b([Tt]he) the passage"), r"\1 passage"),
)


class Prose:
    """Reads spans of an answer as plain text, sentences, markers and quotations."""

    def __init__(self, answer: str, blocks: list[Block], sources: SourceIds, question: str) -> None:
        self.answer = answer
        self._question = spaced(question)
        self._leading: dict[int, int] = {}  # From a marker that opens a sentence to its words.
        self._plain: dict[Bounds, str] = {}
        self._unbroken: list[Bounds] = []
        self.quotations: list[Bounds] = []

        code = [(block.start, block.end) for block in blocks if block.kind is Kind.CODE]
        text = _filled(re.sub("[\1\2]", _MARKUP, answer), code, " ")
        spans = list(_CODE_SPAN.finditer(text))
        text = _filled(text, [span.span() for span in spans], "x")
        define_footnotes(text, sources)
        in_columns = source_column_marks(text, blocks, sources)
        elsewhere = find_marks(_filled(text, [(m.start, m.end) for m in in_columns], " "), sources)
        self.marks = sorted(in_columns + elsewhere, key=lambda mark: mark.start)
        self._mark_starts = [mark.start for mark in self.marks]

        text = _filled(text, [(mark.start, mark.end) for mark in self.marks], _MARKER)
        text = _MARKDOWN.sub(lambda match: re.sub("[^\2]", _MARKUP, match[0]), text)
        self._text = _filled(text, self._spoken(text, blocks), _SPOKEN)
        self._view = list(self._text)
        for span in spans:
            self._view[span.start() : span.end()] = span[0].replace("`", _MARKUP)
        for block in blocks:
            for start, end in block.cells or [(block.start, block.end)]:
                self._read_quotations(start, end, block.kind is Kind.QUOTE)
        self._words = "".join(self._view)
        self._for_sentences = self._sentence_view()

    def plain(self, start: int, end: int) -> str:
        """The words of a span. A marker that is part of the grammar reads "the passage"."""
        if (start, end) not in self._plain:
            text = self._words[start:end]
            for pattern, replacement in _TIDY:
                text = pattern.sub(replacement, text)
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
            self._plain[start, end] = text.strip()
        return self._plain[start, end]

    def marks_in(self, start: int, end: int) -> list[Mark]:
        starts = self._mark_starts
        return self.marks[bisect.bisect_left(starts, start) : bisect.bisect_left(starts, end)]

    def quotations_in(self, start: int, end: int) -> list[Bounds]:
        """The parts of quotations that lie in a span."""
        first = bisect.bisect_right(self.quotations, start, key=lambda bounds: bounds[1])
        last = bisect.bisect_left(self.quotations, end, key=lambda bounds: bounds[0])
        return [(max(a, start), min(b, end)) for a, b in self.quotations[first:last]]

    def precedes_claim(self, mark: Mark) -> bool:
        """Whether a marker may cite the words after it: "passage 2 says", "[2] The fee is"."""
        return self._text[mark.start] == _SPOKEN or mark.start in self._leading

    def sentences(self, start: int, end: int) -> list[Bounds]:
        """Sentences that cover a span, each with the markers that follow its full stop."""
        view = self._for_sentences[start:end]
        starts = {start + first for first, _ in sentence_spans(view) if _STARTS.match(view, first)}
        starts = {self._with_opening_marks(first, start) for first in starts}
        starts |= {match.end() for match in _STOP_AT_MARKER.finditer(self._text, start, end)}
        leading = [mark.start for mark in self.marks_in(start, end) if mark.start in self._leading]
        starts = starts - {self._leading[at] for at in leading} | set(leading)
        cuts = sorted({start, end} | starts)
        spans = (trimmed(self.answer, a, b) for a, b in itertools.pairwise(cuts))
        return [(a, b) for a, b in spans if a < b]

    def _with_opening_marks(self, at: int, limit: int) -> int:
        while at > limit and self._text[at - 1] in "\0\"'“‘„«「『":
            if self._text[at - 1] in "\0\"'" and not self._follows_space(at - 1, limit):
                break
            at -= 1
        return at

    def _follows_space(self, at: int, limit: int) -> bool:
        return self._text[max(limit, at - 8) : at].rstrip("\0\"'“")[-1:] in ("", " ", "\n", "\t")

    def _spoken(self, text: str, blocks: list[Block]) -> list[Bounds]:
        """The markers that a sentence needs as words. Also notes those that open a sentence."""
        spoken = [(mark.start, mark.end) for mark in self.marks if mark.in_prose]
        text = _filled(text, spoken, _SPOKEN)
        for block in blocks:
            runs = list(_MARKER_RUN.finditer(text, block.start, block.end))
            leads = bool(runs) and runs[0].start() == block.start and runs[-1].end() < block.end - 1
            for run in runs:
                before = text[max(block.start, run.start() - 30) : run.start()]
                opens = bool(
                    re.search(r"(?:^|(?<! al)[.!?:;,] |\b(?:and|but|while|whereas) )$", before)
                )
                if CITING_WORDS.search(before) or (opens and SPEAKS.match(text, run.end())):
                    spoken.append(run.span())
                elif leads and (not before or before.endswith(". ")):
                    self._leading[run.start()] = run.end() + 1
        return spoken

    def _read_quotations(self, start: int, end: int, is_block_quote: bool) -> None:
        text = self._text
        pairs = quoted_pairs(text, start, end)
        if is_block_quote and not _CALLOUT.match(self.answer, start):
            if pairs and not text[start : pairs[0][0]].strip("\0 "):
                first, last = pairs.pop(0)
                self._view[first] = self._view[last] = _MARKUP
                self._add_quotation(first + 1, last)
            else:
                credits = ATTRIBUTION.finditer(text, max(start, end - 120), end)
                stops = (
                    c.start() for c in credits if _ends_quote(text[c.start() - 12 : c.start()])
                )
                self._add_quotation(start, next(stops, end))
                return
        listed_after = -1  # Quoted text that is listed beside a term or title is one too.
        for first, last in pairs:
            before = _words_only(text[max(start, first - 120) : first])
            after = _words_only(text[last + 1 : min(end, last + 80)])
            quoted = _words_only(text[first + 1 : last]).strip()
            is_listed = listed_after >= 0 and _LISTED.fullmatch(text, listed_after + 1, first)
            quotes = not is_listed and is_quotation(before, quoted, after, self._question)
            listed_after = -1 if quotes else last
            if quotes or text[last + 1 : last + 3].lstrip(" ").startswith(_MARKER):
                self._view[first] = self._view[last] = _MARKUP
            if quotes:
                self._add_quotation(first + 1, last)
            else:
                self._unbroken.append((first + 1, last))

    def _add_quotation(self, start: int, end: int) -> None:
        pieces = list(between_markers(self._text, start, end))
        self.quotations += pieces
        self._unbroken += pieces
        for edit in _EDIT.finditer(self._text, start, end):
            gap = _MARKUP if len(edit[0]) == 1 and edit[0] != "…" else " "
            self._view[edit.start() : edit.end()] = gap * len(edit[0])

    def _sentence_view(self) -> str:
        """The text with only those full stops that may end a sentence."""
        view = list(self._text)
        for start, end in self._unbroken:
            last = start + len(self._text[start:end].rstrip(".!?。！？\"'”’\0 "))
            for stop in _STOP.finditer(self._text, start, last):
                view[stop.start()] = "-"
        text = _ABBREVIATION.sub(lambda match: match[0].replace(".", "x"), "".join(view))
        text = re.sub(r"(?<=\w)['’](?=\w)|(?<=[\d°]) (?=[FC]\.)|°", "x", text)
        return QUOTE_MARK.sub(" ", text).translate(_FOR_SENTENCES)


def _ends_quote(before: str) -> bool:
    return "\n" in before or before.rstrip("\0\2 ").endswith((".", "!", "?")) or "\2" in before[-2:]


def _words_only(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub("\0| ?\2", "", text))


def _filled(text: str, spans: list[Bounds], filler: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        start = max(start, done)
        pieces += [text[done:start], filler * (end - start)]
        done = max(done, end)
    return "".join([*pieces, text[done:]])
