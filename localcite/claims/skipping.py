"""Recognise text with nothing to check: pleasantries, refusals, questions and references."""

import re
from enum import StrEnum

from localcite.claims.framing import MATERIAL, unframed
from localcite.claims.grammar import is_clause, is_predicate


class Reason(StrEnum):
    CODE = "code"
    REFERENCES = "reference list"
    PLEASANTRY = "pleasantry"
    REFUSAL = "refusal"
    QUESTION = "question"
    HEADING = "heading"
    LEAD_IN = "lead-in"
    MARKUP = "markup"


_COURTESY = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|hello|hi|hey|greetings|there"
    r"|good (?:morning|afternoon|evening|luck)|(?:that's an? |what an? )?(?:great|good|excellent"
    r"|interesting) question|(?:thanks|thank you)(?: (?:very|so) much)?(?: for (?:\w+ ?){1,4})?"
    r"|you(?:'re| are) welcome|no problem|enjoy(?: your(?: \w+){1,4})?|have a \w+ day|cheers"
    r"|(?:best|kind) regards|(?:i(?:'m| am|'d be| would be) )?(?:happy|glad) (?:to|i could) (?:help"
    r"|assist|explain)(?: you)?(?: with (?:that|this|your question))?|i can help(?: you)?(?: with"
    r" (?:that|this))?|(?:i(?:'m| am) )?sorry(?: (?:for|about)(?: \w+){1,3})?|i apologi[sz]e(?: for"
    r"(?: \w+){1,3})?|(?:i )?hope (?:this|that|it|these)(?: \w+)? (?:helps?|(?:is|was) (?:helpful"
    r"|useful)|answers your question)(?: you)?|that's it|and|but|let me (?:explain|help|check))"
)
_PLEASANTRY = re.compile(
    rf"(?:{_COURTESY}\b\W*+)*+(?:(?:if (?:you|there)\b[^,]*,? )?(?:please |just )?(?:let me know"
    r"|feel free to (?:ask|reach out|let me know|contact)|(?:don't|do not) hesitate to (?:ask|reach"
    r" out|contact)|i(?:'d| would|'ll| will) be (?:happy|glad) to (?:help|assist|try))\b.*"
    r"|please (?:provide|clarify|rephrase|specify|share) (?:more|additional|further|your|what|which)\b.*)?"
)
_REFERRAL = re.compile(
    r"(?:for (?:more|further|specific)\b[^,]*, )?(?:please |you (?:may|might|could|should|can)"
    r" (?:want to |wish to |need to )?|i(?: would|'d)? (?:recommend|suggest) (?:that you )?"
    r"|it(?: is|'s| would be) (?:best|advisable|recommended) to )?"
    r"(?:contact|consult|check|ask|refer|reach|try)(?:ing)?\b.*"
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
_REFUSAL = re.compile(
    rf"""(?:(?:i(?:'m| am) )?(?:sorry|afraid)|i apologi[sz]e|as an ai[^,]*|without [^,]*)?,? ?(?:but )?(?:
(?:(?:i|we)(?:'m| am| are| was)? )?(?:unable to|not able to|cannot|can't|can not|could{_NOT}|did{_NOT})
(?: \w+ly)? (?:answer|find|provide|determine|say|tell|confirm|help|assist|locate|give|verify|see)
|i (?:do{_NOT} (?:know|have|see)|have no|found no)|i(?:'m| am) not (?:sure|certain)
|{MATERIAL} (?:(?:do|does|did){_NOT} {_TELL}|(?:contains?|provides?|gives?|makes?|says?|has|have) 
no(?:thing| (?:\w+ )?{_INFORMATION})|(?:is|are) (?:silent|insufficient|not (?:enough|sufficient))|lacks?)
|(?:none|neither) of {MATERIAL} (?:\w+ly )?{_TELL}\w*
|(?:there(?: is|'s| are| was) )?(?:no|not enough|insufficient|not sufficient)(?: \w+)? {_INFORMATION}
(?=\W*$| (?:to answer|(?:is |was )?(?:provided|given|available|found)\W*$)|.* (?:in|from) {MATERIAL})
|(?:it is|it's) (?:not possible|impossible|difficult) to (?:answer|(?:give|provide) an? (?:\w+ )?answer)
|(?:(?:the|this|that|your) (?:answer|question|information|topic)|this|that|it) 
(?:(?:is|was){_NOT}|cannot be|can't be) (?:answered|\w+ (?:in|from|by) {MATERIAL})
|the answer to (?:the|your) (?:\w+ )?question is:? unable to answer
|ich (?:kann|konnte) [^.]*(?:nicht|keine)|je ne (?:peux|sais|trouve) pas|no (?:puedo|lo sé)
)\b.*|(?:抱歉|对不起)?，?我?(?:无法|不知道)[^，]*""".replace("\n", ""),
    re.IGNORECASE,
)
CLAUSE_BREAK = re.compile(
    r"(?:[;:—]|\s[-–]\s|,?\s(?=(?:but|however|although|though|because|except|yet|whereas)\b)"
    r"|,\s(?=(?:and|so|as|since|which|while|only)\b)|\s(?=and\s(?:all|every|the|you|it|they)\b))"
)
"""Where a refusal or pleasantry may give way to an assertion."""
_RHETORICAL = re.compile(r"did you know|(?:isn't|aren't) it|.*, (?:right|\w+n't \w+)\?$")
_ORDINAL = re.compile(
    r"^\W*\d{1,2}[.)] |\b(?:step|part|option|method|section|tip|phase|example|top) \d{1,2}\b"
    r"|(?:(?<=are )|(?<=are the )|^)\d{1,2}(?=(?: \w+)? (?:steps|ways|tips|things|points|reasons"
    r"|examples|options|methods|benefits|facts)\b)",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"(?<![^\W\d])\d+(?:[.,]\d+)*")
_REFERENCES_TITLE = re.compile(
    r"\W*(?:sources?(?: used| cited| consulted)?|references?|citations?|bibliography|works cited"
    r"|footnotes|further reading|quellen?|fuentes|références|参考(?:文献|资料)?|来源)[\s*_]*(?:[:：]|$)",
    re.IGNORECASE,
)
_BIBLIOGRAPHIC = re.compile(
    r"\(\d{4}[a-z]?\)[.,:]|\bet al\.|\bdoi\b|^see |\b(?:retrieved|accessed) ", re.I
)
_AMOUNT = re.compile(r"[$€£¥%]|\d (?:euros?|dollars?|pounds?|percent|days?|mg|million|billion)\b")
_LONGEST = 400


def reason_to_skip(text: str, *, after_refusal: bool) -> Reason | None:
    """Why a clause that has no marker, figure or quotation needs no checking, if it does not."""
    if len(text) > _LONGEST:
        return None
    text = text.replace("’", "'").lower().strip(",;:—–- ")
    bare = unframed(text)
    if not re.search(r"\w", bare):
        return (
            Reason.PLEASANTRY
            if re.search(r"\w", text) and _PLEASANTRY.fullmatch(text)
            else Reason.MARKUP
        )
    if _PLEASANTRY.fullmatch(text) or _PLEASANTRY.fullmatch(bare):
        return Reason.PLEASANTRY
    if _REFUSAL.fullmatch(bare) or (
        after_refusal
        and re.match(r"(?:as|since|because|so) ", bare)
        and _REFUSAL.fullmatch(bare.partition(" ")[2])
    ):
        return Reason.REFUSAL
    if after_refusal and re.match(r"they (?:do not|don't) |it (?:does not|doesn't) ", bare):
        return reason_to_skip(f"the text {bare.partition(' ')[2]}", after_refusal=False)
    if _REFERRAL.fullmatch(bare) and (after_refusal or _FOR_MORE.search(bare)):
        return Reason.PLEASANTRY
    if bare.rstrip('"”)').endswith(("?", "？")) and not _RHETORICAL.match(bare):
        return Reason.QUESTION
    return None


def figures(text: str) -> set[str]:
    """The numbers in a text, apart from those that only count its steps or points."""
    return set(_FIGURE.findall(_ORDINAL.sub("", text)))


def after_references_title(line: str) -> str | None:
    """The rest of a line that starts with a title such as "Sources:"."""
    title = _REFERENCES_TITLE.match(line[:60])
    return line[title.end() :] if title else None


def is_reference(line: str) -> bool:
    """Whether a line names a document and asserts nothing."""
    line = re.sub(r"https?://\S+", "", line).lstrip(":-–— ")
    if len(line) > _LONGEST or _AMOUNT.search(line):
        return False
    if _BIBLIOGRAPHIC.search(line):
        return True
    is_unspaced_sentence = line.endswith("。")
    parts = re.split(r"\. |: | [-–—] ", line)
    return not is_unspaced_sentence and not any(
        is_clause(part) or (is_predicate(part) and part[0].islower()) for part in parts
    )
