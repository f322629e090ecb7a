"""Pair quotation marks, and tell a quotation from a title, a term or a label."""

import re
from collections.abc import Iterator

from localcite.claims.grammar import NEGATION, REPORTS, is_title
from localcite.text import WORD

_CLOSERS = {
    '"': '"”',
    "“": '”"',
    "”": "”",
    "„": '“”"',
    "«": "»",
    "»": "«",
    "‹": "›",
    "「": "」",
    "『": "』",
    "＂": "＂",
    "'": "'’",
    "‘": "’'",
}
QUOTE_MARK = re.compile("[\"“”„«»‹›「」『』＂'‘’]")
_ELISION = re.compile(r"\d0s|\d\d\b|(?:til|em|tis|n|cause)\b")
_CITED = re.compile(r" ?\x02")
_FEWEST_WORDS = 5

_SPEECH = rf"\b(?:{REPORTS}|sagte?|schr(?:eibt|ieb)|erklärte?|dit|déclaré?e?|écrit|di(?:jo|ce))\b"
_INTRODUCED = re.compile(
    rf"(?:{_SPEECH}(?: that)?|\baccording to [^,]{{1,60}},|\bwords(?: of [^,]{{1,40}})?[,:]"
    r"|\b(?:calls|called) (?:it|them|this|the \w+)|\bdescribe[sd] [^,]{1,40} as"
    r"|说|表示|写道|指出|声称)[,:：，]? ?$",
    re.IGNORECASE,
)
_SPEECH_EARLIER = re.compile(
    r"\b(?:says?|said|wrote|writes|told|held|found|(?:stat|conclud|declar|rul|not)e[sd]"
    r"|(?:warn|report|claim|confirm)(?:s|ed) that)\b[^.!?]*$"
)
_SPEECH_AFTER = re.compile(rf",? ?(?:[\w.]+ ){{0,4}}(?:{REPORTS})(?: [\w. ]{{1,30}})?(?:[.,]|$)")
_NOT_SAID = re.compile(
    rf"(?:(?:{NEGATION.pattern}|\b(?:you|could|might|can|would|should))(?: \w+)? "
    rf"(?:{REPORTS}|ask(?:ed)?)(?: that)?|\bquestion)[,:]? $",
    re.IGNORECASE,
)
_NAMES = re.compile(
    r"\b(?:called|named|(?:en)?titled|termed|dubbed|labell?ed|headed|(?:known|referred to) as"
    r"|stands? for|short for|means?|meaning|translates (?:to|as)|terms?|words?|such as|like"
    r"|e\.g\.,?|click(?:ing)?(?: on)?|select(?:ing)?|press|tap(?: on)?|choose|type|enter|tick"
    r"|untick|enable|disable|(?:go|navigate) to|search for|button|option|tab|menu|checkbox"
    r"|setting)(?: the)? $",
    re.IGNORECASE,
)
_WORKS = re.compile(
    r"\b(?:book|novel|song|single|album|film|movie|play|poem|essay|article|paper|report|study"
    r"|episode|series|chapter|section|heading|page|document|guide|policy|course|form),? $"
)
_LABELS = re.compile(
    r" (?:button|tab|menu|option|checkbox|box|link|field|setting|section|page|screen|dialog)\b"
)
_ARTICLE = re.compile(r"\b(?:the|a|an|its|their|this) $", re.IGNORECASE)


def quoted_pairs(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The positions of the outermost opening and closing marks. Markers read as `\\x02`."""
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for match in QUOTE_MARK.finditer(text, start, end):
        at, mark = match.start(), match[0]
        before = text[at - 1] if at > start else " "
        after = text[at + 1] if at + 1 < end else " "
        is_apostrophe = mark in "'‘’" and before.isalnum() and after.isalnum()
        is_directed = mark not in "\"'’‘”"
        may_open = mark in _CLOSERS and (is_directed or _opens(text, at, before, after))
        closes = opened and mark in _CLOSERS[text[opened[-1]]]
        if is_apostrophe:
            continue
        if not closes and mark in '"”' and len(opened) > 1 and text[opened[-1]] in "'‘":
            closes = not may_open and opened.pop() >= 0
        if closes and (is_directed or not may_open or (mark == "”")):
            first = opened.pop()
            while pairs and pairs[-1][0] > first:
                pairs.pop()
            pairs.append((first, at))
            if _CITED.match(text, at + 1, end):
                opened.clear()  # A mark left open must not swallow the next cited quotation.
        elif may_open:
            opened.append(at)
        elif pairs and _closed_early(text, pairs[-1], at):
            pairs[-1] = (pairs[-1][0], at)
    return pairs


def _opens(text: str, at: int, before: str, after: str) -> bool:
    if text[at] in "'‘" and _ELISION.match(text, at + 1):
        return False
    if before in '\0"“':
        before = text[max(0, at - 4) : at].rstrip('\0"“')[-1:] or " "
    is_unspaced = before > "\u2e7f" and text[at] == '"' and after.isalnum()
    follows_gap = before.isspace() or before in "([—–:/：" or (is_unspaced and before in "说称，道")
    return follows_gap and not after.isspace() and after not in ",;)\x02"


def _closed_early(text: str, pair: tuple[int, int], at: int) -> bool:
    """Whether what closed a pair was an inch mark or a possessive, and this mark closes it."""

    def is_doubtful(position: int) -> bool:
        before = text[position - 1]
        looks_so = before == "s" if text[position] in "'’" else before.isdigit()
        return looks_so and text[position + 1 : position + 3].lstrip(" ").isalpha()

    same_kind = text[at] == text[pair[1]] and at - pair[1] < 300
    return same_kind and is_doubtful(pair[1]) and not is_doubtful(at)


def is_quotation(before: str, quoted: str, after: str, question: str) -> bool:
    """Whether quoted text is presented as someone's words. `question` is in `spaced` form."""
    words = WORD.findall(quoted)
    unspaced = sum(len(word) == 1 and word > "\u0dff" for word in words)
    length = len(quoted.split()) + unspaced // 2
    if not words or _NOT_SAID.search(before):
        return False
    titled = is_title(quoted)
    if _INTRODUCED.search(before):
        named_only = length < _FEWEST_WORDS and before.endswith(("that ", "mentions ", "add "))
        return not (_LABELS.match(after) or (titled and named_only))
    if titled or _NAMES.search(before) or _LABELS.match(after) or spaced(quoted) in question:
        return False
    if _WORKS.search(before) and quoted[0].isupper() and "ccording to" not in before[-40:]:
        return False
    is_cut_off = quoted.endswith((",", "!", "?")) or (after.startswith(",") and not before.strip())
    if length >= _FEWEST_WORDS or (is_cut_off and _SPEECH_AFTER.match(after)):
        return True
    return length > 1 and bool(_SPEECH_EARLIER.search(before)) and not _ARTICLE.search(before)


def spaced(text: str) -> str:
    """The words alone, in a form where one text can be looked for in another."""
    return f" {' '.join(WORD.findall(text.casefold()))} "


def between_markers(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches of a quotation that lie between its markers, where they hold a word."""
    for piece in re.compile(r"[^\x01\x02]+").finditer(text, start, end):
        inner = piece[0].lstrip(" \t\r\n\0,;>" + ("." if piece.start() > start else ""))
        if WORD.search(inner):
            first = piece.end() - len(inner)
            yield first, first + len(inner.rstrip(" \t\r\n\0"))
