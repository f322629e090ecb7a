"""Find the citation markers in an answer."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from localcite.case import MAX_CITATIONS
from localcite.claims.grammar import REPORTS
from localcite.claims.ids import SourceIds
from localcite.errors import InputError
from localcite.text import FUNCTION_WORDS


@dataclass(frozen=True)
class Mark:
    """A marker, located."""

    start: int
    end: int
    ids: tuple[str, ...]
    """Empty for a placeholder such as [CITATION NOT FOUND]."""
    in_prose: bool = False


URL = r"\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}+(?: \"[^\"\n]{0,200}\")?\)"
_SQUARE = re.compile(
    rf"(?<!!)(?:\[\[(?P<double>[^\[\]\n]+)\]\]|\\?\[(?P<single>[^\[\]\n]+?)\\?\])(?P<url>{URL})?"
    r"|(?<=!)\[(?P<exclaimed>[^\[\]\n]+)\](?!\()"
)
_OTHER_BRACKETS = re.compile(
    r"[【［〔〖⟦]([^【［〔〖⟦】］〕〗⟧\n]+)[】］〕〗⟧]|<\|([^<|\n]+)\|>|##(\d+)\$\$"
    r"|<(?:sup|cite|ref)>([^<\[\n]+)</(?:sup|cite|ref)>|\ue200\w*\ue202([^\ue200\ue201]+)\ue201"
)
_ROUND = re.compile(r"[(（]([^()（）\n]+)[)）]|\{\{?([^{}\n]+)\}\}?|[<⟨〈]([^<>⟨⟩〈〉\n]+)[>⟩〉]")
_SUPERSCRIPT = re.compile(
    r"(?:(?<=[^\W\d]{4})|(?<=[.,;\"”]))[⁰¹²³⁴-⁹]{1,3}(?:[,˒][⁰¹²³⁴-⁹]{1,3})*+|\bref\d{1,4}\b"
)
_NOUN = r"(?:passage|source|document|doc|excerpt|snippet|reference|context)s?"
_IN_PROSE = re.compile(
    rf"\b{_NOUN} ?#?\d{{1,4}}(?:(?:, ?|,? (?:and|&|or|to) |[-–])(?:{_NOUN} )?\d{{1,3}}"
    r"(?=[,.:;)]| and | or |\s*$| (?:also|both|all|do|are|have|provide|offer|give|discuss|agree"
    rf"|{REPORTS})\b))*(?!\w|[.,/-]\d|%)",
    re.IGNORECASE | re.MULTILINE,
)
_PLACEHOLDER = re.compile(
    r"(?:citation|source|reference)s? (?:not found|needed|missing|unavailable|unknown)"
    r"|(?:no|missing) (?:citation|source|reference)s?(?: found| available)?|uncited",
    re.IGNORECASE,
)
_TABLE_RECORDS = re.compile(r"(\w[\w ]{0,30}?) ?\(([^()]*)\)")
_ENDS_CLAUSE = re.compile(r"[*_]{0,3} ?(?:[.,;:!?。，；|\[(【\r\n]|$|(?:and|but|or|while) )")
_NOT_A_CITATION_AFTER = re.compile(
    r"(?:\b(?:range|interval|array|list|vector|shape|point|tuple|coordinates?)(?: of| is)? "
    r"|[=∈] ?|\b[a-z]|_\w+)$"
)
_NUMBER_BEFORE = re.compile(
    r"(?:\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(?:twen|thir|for|fif"
    r"|six|nine)ty|equation|eq\.|section|paragraph|clause|step|item|option) |[\w)])$",
    re.IGNORECASE,
)
_QUANTITY = re.compile(r"(?:(?:from|per|in) )\d.*|\d+ (?:to|or|through) \d+|\d+(?:,\d{3})+")
CITING_WORDS = re.compile(
    r"(?:\b(?:according to|based on|as per|see(?: also)?|(?:stated|mentioned|noted|shown|described"
    r"|explained|reported|outlined|discussed|indicated|given) (?:in|by))"
    r"|(?:^|[.!?] )(?:in|from|per)) $",
    re.IGNORECASE | re.MULTILINE,
)
SPEAKS = re.compile(rf" (?:also |both |further )?(?:{REPORTS})\b")


def find_marks(text: str, sources: SourceIds) -> list[Mark]:
    """The markers of a text in which code has been blanked, in order."""
    marks: list[Mark] = []
    taken = bytearray(len(text))
    count = 0
    for find in (_square, _other_brackets, _round, _in_prose):
        for mark in find(text, sources):
            if not any(taken[mark.start : mark.end]):
                taken[mark.start : mark.end] = b"\1" * (mark.end - mark.start)
                marks.append(mark)
                count += max(1, len(mark.ids))
                limit_citations(count)
    return sorted(_without_stray_numbers(text, marks, sources), key=lambda mark: mark.start)


def limit_citations(count: int) -> None:
    if count > MAX_CITATIONS:
        raise InputError(f"answer: over the limit of {MAX_CITATIONS:,} citations")


def _square(text: str, sources: SourceIds) -> Iterator[Mark]:
    for match in _SQUARE.finditer(text):
        inside = (match["double"] or match["single"] or match["exclaimed"]).strip()
        start, end = match.span()
        before = _before(text, match)
        if _PLACEHOLDER.fullmatch(inside) and not sources.find(inside):
            yield Mark(start, end, ())
        elif match["url"]:
            yield from _link(match, inside, before, sources)
        elif inside.startswith("Data:") and (records := _table_records(inside, sources)):
            yield Mark(start, end, records)
        elif ids := sources.read(
            inside, bracketed=True, ends_clause=_ends_clause(text, *match.span())
        ):
            is_text = not all(i in sources for i in ids) and (
                _NOT_A_CITATION_AFTER.search(before) or sources.copied(before, inside)
            )
            if not is_text:
                yield Mark(start, end, tuple(ids))


def _link(match: re.Match[str], label: str, before: str, sources: SourceIds) -> Iterator[Mark]:
    """A link cites by its label or its address; a label that is prose stays in the claim."""
    by_address = sources.find(match["url"][1:-1].partition("?utm_")[0])
    if ids := sources.find(label):
        yield Mark(*match.span(), tuple(ids))
    elif by_address:
        is_aside = before.rstrip().endswith(("(", ".")) or " " not in label
        yield Mark(*match.span(0 if is_aside else "url"), tuple(by_address))
    elif re.fullmatch(r"(?i:\^|source |doc ?)?\d{1,3}(?:, ?\d{1,3})*", label):
        yield Mark(*match.span(), tuple(sources.read(label, bracketed=True)))


def _table_records(inside: str, sources: SourceIds) -> tuple[str, ...]:
    """GraphRAG's `Data: Sources (15, 16), Reports (1, +more)`."""
    names = [
        f"{table.strip()}:{record}"
        for table, records in _TABLE_RECORDS.findall(inside.removeprefix("Data:"))
        for record in re.findall(r"(?<![+\w])\w[\w-]*", records)
    ]
    return tuple(dict.fromkeys(found for name in names for found in sources.find(name) or [name]))


def _other_brackets(text: str, sources: SourceIds) -> Iterator[Mark]:
    for match in _OTHER_BRACKETS.finditer(text):
        inside = _inside(match).replace("\ue202", ",")
        is_power = match[0].startswith("<sup") and re.search(
            r"(?:\d|\b\w\w?)$", _before(text, match)
        )
        ids = sources.read(inside, bracketed=True)
        if not ids and match[0].startswith(("<|file", "\ue200")):
            ids = [inside]
        if ids and not is_power:
            yield Mark(
                *match.span(), tuple(i.partition("†")[0] if i not in sources else i for i in ids)
            )
    for match in _SUPERSCRIPT.finditer(text):
        ids = sources.read(match[0].replace("˒", ","), bracketed=True)
        if ids and (all(i in sources for i in ids) or text[match.start() - 1] in '.,;"”'):
            yield Mark(*match.span(), tuple(ids))


def _round(text: str, sources: SourceIds) -> Iterator[Mark]:
    for match in _ROUND.finditer(text):
        inside, before = _inside(match), _before(text, match)
        ends_clause = _ends_clause(text, *match.span())
        if _PLACEHOLDER.fullmatch(inside):
            yield Mark(*match.span(), ())
            continue
        if _QUANTITY.fullmatch(inside):
            continue
        ids = sources.read(inside, bracketed=False, ends_clause=ends_clause)
        if not ids or (len(inside) <= 2 and _enumerates(text, match, before)):
            continue
        if not all(i in sources for i in ids):
            if sources.copied(before, inside):
                continue
        elif not (ends_clause or inside in sources or re.search(r"[\d:._]", inside)):
            continue  # An abbreviation that happens to spell an id: "the agency (FDA) said".
        yield Mark(*match.span(), tuple(ids))


def _enumerates(text: str, match: re.Match[str], before: str) -> bool:
    """Whether "(2)" numbers a point or repeats a number, as in "two (2) days"."""
    if _NUMBER_BEFORE.search(before):
        return match[0].startswith("(")
    if _ends_clause(text, *match.span()):
        return False
    word = (before.split() or [""])[-1]
    opens_series = match[0] == "(1)" and re.search(
        r"(?:[,;]|and|or) \(2\) ", text[match.end() : match.end() + 400]
    )
    starts_line = before.rstrip(" ")[-1:] in ("", "\n")
    return starts_line or word[-1:] in ":;," or word in FUNCTION_WORDS or bool(opens_series)


def _in_prose(text: str, sources: SourceIds) -> Iterator[Mark]:
    for match in _IN_PROSE.finditer(text):
        ids = sources.read(match[0], bracketed=True)
        cites = bool(
            match[0].lower().startswith("passage")
            or CITING_WORDS.search(_before(text, match))
            or SPEAKS.match(text, match.end())
        )
        if all(i in sources for i in ids):
            is_marker = cites or not re.match(
                r" (?!and|do|is|has|also|\w+s\b)\w", _after(text, match)
            )
        else:
            is_marker = cites and not sources.mention(match[0])
        if ids and is_marker:
            yield Mark(*match.span(), tuple(ids), in_prose=True)


def _without_stray_numbers(text: str, marks: list[Mark], sources: SourceIds) -> list[Mark]:
    """Keep a bare "(4)" only where its place and the answer's other markers make it a citation."""
    plain = {m for m in marks if re.fullmatch(r"[(（{<][\d\s,;–-]+.", text[m.start : m.end])}
    unknown = {mark for mark in plain if not all(i in sources for i in mark.ids)}
    numbers_points = bool(re.search(r"(?:^|: )\(1\) ", text, re.MULTILINE))
    in_style = len(plain) > len(unknown) or len(plain) == len(marks)

    def cites(mark: Mark) -> bool:
        ends_clause = _ends_clause(text, mark.start, mark.end)
        if mark not in unknown:
            is_cited_itself = text.startswith((" [", "["), mark.end)
            is_point = numbers_points and not _ENDS_CLAUSE.match(text, mark.end)
            return len(plain) == len(marks) or (ends_clause and not (is_cited_itself or is_point))
        near = all(
            i.isdecimal() and len(i) < 5 and 0 < int(i) <= len(sources) + 8 for i in mark.ids
        )
        return ends_clause and in_style and near and bool(sources.find("1"))

    return [mark for mark in marks if mark not in plain or cites(mark)]


def _inside(match: re.Match[str]) -> str:
    return match[match.lastindex or 0].strip()


def _before(text: str, match: re.Match[str]) -> str:
    return text[max(0, match.start() - 30) : match.start()]


def _after(text: str, match: re.Match[str]) -> str:
    return text[match.end() : match.end() + 30]


def _ends_clause(text: str, start: int, end: int) -> bool:
    follows_stop = text[max(0, start - 2) : start].rstrip(" ").endswith((".", "。"))
    return follows_stop or bool(_ENDS_CLAUSE.match(text, end))
