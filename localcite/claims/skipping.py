"""Recognise text with nothing to check: pleasantries, refusals, disclosures and questions."""

import re
from enum import StrEnum

from localcite.claims.framing import DOCUMENT, MATERIAL, SOURCE, unframed
from localcite.claims.grammar import is_clause


class Reason(StrEnum):
    CODE = "code"
    REFERENCES = "reference list"
    PLEASANTRY = "pleasantry"
    REFUSAL = "refusal"
    DISCLOSURE = "disclosure"
    """The answer says that its sources disagree."""
    QUESTION = "question"
    HEADING = "heading"
    LEAD_IN = "lead-in"
    MARKUP = "markup"


_PHRASE = (
    r"(?: (?!(?:and|but|so|then|for|to|that|which|who|because|since|before|after|is|are|was|were)"
    r"\b)[^\s,]+)+"
)
"""Words that name something, and stop short of saying anything about it."""
_COURTESY = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|hello|hi|hey|greetings|there"
    r"|good (?:morning|afternoon|evening|luck)|(?:that's an? |what an? )?(?:great|good|excellent"
    r"|interesting) question|(?:thanks|thank you)(?: (?:very|so) much)?(?: for (?:\w+ ?){1,4})?"
    r"|you(?:'re| are) welcome|no problem|enjoy(?: your(?: \w+){1,4})?|cheers|take care"
    r"|(?:have an? (?:good|great|nice|lovely|wonderful|pleasant|safe)|safe|happy) (?:day|weekend"
    r"|travels|trip|journey|flight|stay|one)|happy \w+ing|bon voyage|all the best|best wishes"
    r"|(?:best|kind) regards|(?:i(?:'m| am|'d be| would be) )?(?:happy|glad) (?:to|i could) (?:help"
    r"|assist|explain)(?: you)?(?: with (?:that|this|your question))?|i can help(?: you)?(?: with"
    r" (?:that|this))?|(?:i(?:'m| am) )?sorry(?: (?:for|about)(?: \w+){1,3})?|i apologi[sz]e(?: for"
    r"(?: \w+){1,3})?|(?:i )?hope (?:this|that|it|these)(?: \w+)? (?:helps?|(?:is|was) (?:helpful"
    r"|useful)|answers your question)(?: you)?|that's it|and|but|let me (?:explain|help|check))"
)
_SALUTATION = r"(?:hello|hi|dear|(?:best|kind|warm) regards,?|sincerely,?)(?: \w+){1,2}\W*"
_OFFER = (
    r"(?:if (?:there|you(?:'d| would)? (?:have|need|want|require|like|can|could|provide|share"
    r"|(?:are |'re )?(?:still )?(?:unsure|interested|looking)))\b(?:(?! so )[^,])*,? )?"
    r"(?:please |just )?(?:let me know"
    r"|(?:feel free|(?:don't|do not) hesitate) to (?:ask|reach out|let me know|contact)"
    r"|i(?:'d| would|'ll| will) be (?:happy|glad) to (?:help|assist|try))"
    r"|you (?:asked|are asking|want to know) (?:about|how|what|whether|if|when|who)"
    r"|please (?:provide|clarify|rephrase|specify) (?:more|further|your question|what|which)"
)
_PLEASANTRY = re.compile(rf"(?:{_COURTESY}\b\W*+)*+(?:(?:{_OFFER})\b.*)?|{_SALUTATION}")
_REFERRAL = re.compile(
    r"(?:for (?:more|further|specific)\b[^,]*, )?(?:please |you (?:may|might|could|should|can)"
    r" (?:want to |wish to |need to )?|i(?: would|'d)? (?:recommend|suggest) (?:that you )?"
    r"|it(?: is|'s| would be) (?:best|advisable|recommended) to )?"
    r"(?:try )?(?:(?:contact|consult|ask|rephras|refer|reach)(?:e|r?ing)?(?: out)?(?: to)?"
    r"|check(?:ing)? with|(?:check|search|visit)(?:ing)?"
    rf"(?=(?: \S+){{0,4}} (?:{DOCUMENT}|site|portal|resources|leaflet|timetable)\b))"
    rf"{_PHRASE}(?: for(?: [\w-]+){{0,4}} (?:information|details|help|assistance|advice|guidance"
    rf"|clarification|answers?|this|that)(?:{_PHRASE})?"
    rf"| to (?:confirm|verify|ensure|check|find out|be sure|learn more)\b(?! that| you).*"
    rf"| before \w+ing(?:{_PHRASE})?)?\W*"
)
_PRESENTS = re.compile(
    r"here(?:'s| is| are) (?:what (?:i (?:found|know|could find|can tell you)|the(?: \w+){1,2}"
    r" says?)|(?:an?|the)(?: brief| short| quick)? (?:summary|overview|answer|details|steps))"
    rf"(?:(?= (?:in|from|on|about|of) ){_PHRASE}| for you)?\W*"
)
_DISCLOSURE = re.compile(
    rf"(?:{MATERIAL} (?:(?:seem|appear) to )?(?:disagree|conflict|differ|(?:do not|don't) agree"
    r"|contradict (?=each|one)|are (?:inconsistent|contradictory|conflicting|in conflict)"
    r"|(?:give|provide|contain|report) (?:conflicting|contradictory|inconsistent|different)"
    r" (?:information|figures|numbers|answers|accounts|values|dates|amounts))"
    r"|there(?: is|'s| are) (?:an? |some )?(?:conflict|disagreement|discrepanc(?:y|ies)"
    rf"|conflicting information) (?:between|among|in) {MATERIAL})"
    r"(?:(?: with)? ?(?:each other|one another))?(?: here| slightly| somewhat)?"
    rf"(?: (?:on|about|over|regarding|as to)(?: that| (?:wh\w+|how) [^,]*|{_PHRASE}))?\W*"
)
_FOR_MORE = re.compile(r"\bfor (?:more|further|additional) (?:information|details|help|assistance)")
_INFORMATION = (
    r"(?:information|details?|mention|data|answer|context|guidance|instructions|indication)"
)
_TELL = (
    r"(?:say|state|mention|specify|contain|provide|include|cover|address|discuss|give|offer|explain"
    r"|describe|answer|indicate|have|list|detail)"
)
_NOT = r"(?: not|n't)(?: \w+ly| seem to| appear to)?"
_EXCUSE = r"(?:i(?:'m| am) )?(?:sorry|afraid)|i apologi[sz]e|(?:as an ai|without|if) [^,]*"
_CANNOT = rf"(?:unable to|not able to|cannot|can't|can not|could{_NOT}|did{_NOT})(?: \w+ly)?"
_REFUSALS = (
    rf"(?:i(?:'m| am| was)? )?{_CANNOT} (?:answer|find|provide|determine|say|tell|confirm|help"
    r"|assist|locate|give|verify|see)",
    rf"we (?:are |were )?{_CANNOT} (?:answer|find|determine)",
    rf"i (?:do{_NOT} (?:know|have|see)|have no|found no)|i(?:'m| am) not (?:sure|certain)",
    rf"{MATERIAL} (?:do|does|did){_NOT} {_TELL}",
    rf"{SOURCE} (?:do|does|did){_NOT} {_TELL} (?:how|what|whether|when|where|why|who|which)",
    rf"{MATERIAL} (?:contain|provide|give|make|say|ha(?:ve)?)s? "
    rf"no(?:thing|(?: \w+)? {_INFORMATION})",
    rf"{MATERIAL} (?:(?:is|are) (?:silent|insufficient|not (?:enough|sufficient))|lacks?)",
    rf"(?:none|neither) of {MATERIAL} (?:\w+ly )?{_TELL}\w*",
    rf"(?:there(?: is|'s| are| was)(?: |(?=n't)))?(?:no|(?:not|n't) (?:enough|any|sufficient)"
    rf"|insufficient)(?: \w+)? {_INFORMATION}(?=\W*$| (?:needed )?to answer"
    rf"| (?:is |was )?(?:provided|given|available|found)(?:\W*$| (?:on|about|regarding) )"
    rf"| (?:.* )?(?:in|from) {MATERIAL})",
    r"it(?: is|'s) (?:not possible|impossible|difficult) to (?:answer|(?:give|provide) .*answer"
    rf"|(?:say|determine) .*{MATERIAL})",
    r"(?:(?:the|this|that|your) (?:answer|question|information|topic)|this|that|it) "
    rf"(?:(?:is|was){_NOT}|cannot be|can't be) (?:answered|(?:\w+ )?(?:in|from|by) {MATERIAL})",
    rf"\w+(?:{_PHRASE})? (?:is|are){_NOT} (?:mentioned|covered|specified|detailed|addressed"
    rf"|discussed|stated) (?:in|by) {MATERIAL}(?=\W*$)",
    r"ich (?:kann|konnte) [^.]*(?:nicht|keine)|je ne (?:peux|sais|trouve) pas|no (?:puedo|lo sé)",
)
_REFUSAL = re.compile(
    rf"(?:(?:{_EXCUSE}),? )?(?:but )?(?:{'|'.join(_REFUSALS)})\b.*"
    r"|(?:(?:抱歉|对不起)，)?我?(?:无法回答|无法找到|不知道)[^，]*",
    re.IGNORECASE,
)
_BREAK = re.compile(
    r"[;:—]|\s[-–]\s|,?\s(?=(?:but|however|although|though|because|except|yet|whereas)\b)"
    r"|,\s(?=(?:and|so|as|since|which|while|only|it|they|you|we|there|all|every\w*|the)\b)"
    r"|\s(?=and\s(?:all|every|the|you|it|they)\b)"
    r"|\s(?=(?:since|so|given that|(?<!such )(?<!well )as(?= the| it))\s(?P<clause>[^,;]{1,200}))"
)
_EMBEDS = re.compile(r"\b(?:how|wh[a-z]+|if|that|about|on|regarding)\b")
_RHETORICAL = re.compile(r"did you know|(?:isn't|aren't) it|, (?:right|\w+n't \w+)\?$")
_ORDINAL = re.compile(
    r"^\W*\d{1,2}[.)] |\b(?:step|part|option|method|section|tip|phase|example|top) \d{1,2}\b"
    r"|(?:(?<=are )|(?<=are the )|^)\d{1,2}(?=(?: \w+)? (?:steps|ways|tips|things|points|reasons"
    r"|examples|options|methods|benefits|facts)\b)",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<![^\W\d])\d+(?:[.,]\d+)*")
_LONGEST = 400


def clause_ends(text: str, start: int, end: int) -> list[int]:
    """Where in a sentence a refusal or pleasantry may give way to an assertion, and its end."""
    breaks = _BREAK.finditer(text, start, min(end, start + 1000))
    cuts = (each.end() for each in breaks if not each["clause"] or is_clause(each["clause"]))
    return [*(cut for cut in cuts if cut < end), end]


def reason_to_skip(text: str, *, refused: bool, about_sources: bool = False) -> Reason | None:
    """Why a clause that has no marker, figure or quotation needs no checking, if it does not.

    `refused`: a refusal came earlier. `about_sources`: "it" and "they" may mean the sources.
    """
    if len(text) > _LONGEST:
        return None
    text = text.replace("’", "'").lower().lstrip(",;:—–- ")
    bare = re.sub(r"^(?:as|since|because|so|(?:al)?though) (?!an ai)", "", unframed(f"{text} "))
    text, bare = text.rstrip(",;:—–- "), bare.strip(",;:—–- ")
    if not re.search(r"\w", text):
        return Reason.MARKUP
    if _PLEASANTRY.fullmatch(text) or (bare and _PLEASANTRY.fullmatch(bare)):
        return Reason.PLEASANTRY
    if not re.search(r"\w", bare):
        return Reason.MARKUP
    if _DISCLOSURE.fullmatch(bare):
        return Reason.DISCLOSURE
    if _PRESENTS.fullmatch(bare):
        return Reason.LEAD_IN
    if refused or about_sources:
        bare = re.sub(r"^(?:it |they )?(?=do(?:es)?(?: not|n't) )", "the text ", bare)
    if _REFUSAL.fullmatch(bare):
        head, _, tail = bare.rpartition(" and ")
        goes_on = (
            head and is_clause(tail) and not _EMBEDS.search(bare) and not tail.startswith("i ")
        )
        return None if goes_on else Reason.REFUSAL
    if _REFERRAL.fullmatch(bare) and (refused or _FOR_MORE.search(bare)):
        return Reason.PLEASANTRY
    return None


def is_question(text: str) -> bool:
    """Whether a sentence asks, and does not assert by way of asking."""
    return text.rstrip('"”)').endswith(("?", "？")) and not _RHETORICAL.search(text.lower())


def figures(text: str) -> set[str]:
    """The numbers in a text, apart from those that only count its steps or points."""
    return set(_FIGURE.findall(_ORDINAL.sub("", text)))
