"""Take the neutral framing off a statement: "Additionally, the passage says that ..."."""

import re

from localcite.claims.grammar import REPORTS, is_clause, is_plural

_DETAIL = r"(?:provided|given|above|available|retrieved|supplied|cited|attached|same|following)"
_DETERMINER = (
    r"(?:the|this|these|those|that|both|all(?: the)?|one|(?:some )?other|some|another"
    r"|more|additional|several|your|my)"
)
_RETRIEVED = (
    r"(?:passages?|sources?|documents?|documentation|context|texts?|excerpts?|snippets?"
    r"|search results|information|articles?|knowledge base|(?<=other )resources"
    r"|(?:materials?|files?|content)(?= you (?:provided|shared|gave|sent|uploaded))"
    r"|(?:(?<=provided )|(?<=given )|(?<=retrieved ))(?:materials?|results))"
)
_NAMED_KIND = (
    r"(?:report|handbook|memo|manual|guide|guidance|policy|label|filing|paper|page|website|faq"
    r"|contract|agreement|study|review|author)s?"
)
_AFTERWORD = (
    r"(?: (?:you |that (?:was|were) )?(?:provided|given|above|available|shared|I have)"
    r"| you (?:gave|sent|uploaded)(?: me)?)?"
)
MATERIAL = (
    rf"(?:(?:the )?(?:information|details) (?:\w+ )?(?:in|from) )?"
    rf"(?:{_DETERMINER} )?(?:(?:{_DETAIL}|first|second|third|two|three) )?{_RETRIEVED}{_AFTERWORD}"
)
"""A pattern for the ways an answer speaks of what it was given to read."""
SOURCE = rf"(?:{MATERIAL}|(?:the|this) (?:{_DETAIL} )?{_NAMED_KIND})"
DOCUMENT = rf"(?:{_RETRIEVED}|{_NAMED_KIND})"
_ONE_SOURCE = r"(?:one|another|the other|others)"
_NEUTRALLY = (
    r"(?:also|both|all|further|(?:clear|explicit|specifical|direct|express|brief|simp|additional"
    r"|similar|consistent|repeated|actual)ly)"
)

_TOLD = (
    r"(?:stated|mentioned|noted|described|explained|shown|seen|outlined|indicated|suggested"
    r"|discussed|reported|given|provided|specified|highlighted|detailed|found|listed|supported)"
)
_ATTRIBUTION = (
    rf"(?:(?:according to|based (?:solely |only )?(?:up)?on|as per|per|as {_TOLD} (?:in|by))"
    rf" {SOURCE}|as {SOURCE} (?:{REPORTS}))"
)
_CONNECTIVE = re.compile(
    r"""[\s,;:.–—-]*+(?:
      (?:additionally|furthermore|moreover|however|therefore|in\ addition(?!\ to)|meanwhile
        |consequently|nevertheless|nonetheless|alternatively|lastly|conversely|and|but|whereas)\b,?\s
    | \(\d\)\s(?!.*\(\d\))
    | other\s(?=\w+\ include\s)
    | also\ that\s | (?:while|although)\s(?=(?:the|other|some|one)\ (?:passage|source))
    | (?:we|I)\ can\ (?:conclude|infer|say|see)\ that\s
    | to\ answer\ the\ question,?\ ["“][^"”]{1,300}["”],?\s
    | the\ answer(?:\ to\ (?:the|your)\ (?:\w+\ )?question)?\ is(?::|\ that|(?=\ (?:yes|no)\b))\s
    | (?:also|thus|hence|so|yet|finally|overall|similarly|likewise|first(?:ly)?|second(?:ly)?
        |third(?:ly)?|next|then|specifically|notably|importantly|indeed|instead|still|besides|plus
        |although|though|basically|essentially|(?:while\ )?at\ the\ same\ time
        |ultimately|(?:un)?fortunately|sadly|regrettably|interestingly
        |sure|certainly|of\ course|well|okay
        |in\ (?:summary|conclusion|short|brief|contrast|particular|fact|other\ words)|by\ contrast
        |to\ (?:summari[sz]e|sum\ up|conclude|answer\ (?:your|the)\ question)|as\ a\ result
        |for\ (?:example|instance)|on\ the\ (?:other|one)\ hand|that\ said|that\ is)[,:]\s
    | (?:note|n\.b\.|summary|(?:short\ |final\ )?answer|conclusion|tl;dr|important|tip|warning
        |step\ \d{1,2}|a|q)\s?:\s
    | (?:it(?:\ is|['’]s)\ (?:also\ )?(?:important|worth|essential|crucial)\ (?:to\ )?
        (?:not(?:e|ing)|mention(?:ing)?|remember(?:ing)?|keep\ in\ mind)
        |it\ should\ be\ noted|(?:please\ )?(?:note|keep\ in\ mind|remember))\ that,?\s
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_OPENING = re.compile(
    rf"(?:{_ATTRIBUTION}(?:[,:]|$| (?=(?:the|a|an|it|you|there|here)\b))"
    rf"|(?:{_DETERMINER} )?sources (?:also )?(?:mention|name|bring up|(?:talk|tell) (?:of|about))"
    r"(?: that)? (?!no\b|nothing)"
    rf"|{_ONE_SOURCE}(?: source)? (?:as|at|says?|gives?) (?=[$€£]?\d)"
    rf"|(?:this|these)(?: \w+)? (?:is|are) {_ATTRIBUTION}, which (?:{REPORTS}) that\b"
    rf"|(?:in|from) {MATERIAL}[,:]|{MATERIAL} ?(?::|[-–—] |$)) ?"
    r"(?:it (?:appears|seems|is (?:stated|mentioned|clear)|can be (?:concluded|inferred)) that )?",
    re.IGNORECASE,
)
_SAYS = re.compile(
    rf"(?P<source>{SOURCE}|{_ONE_SOURCE}(?= (?:says|states) )|others"
    r"|it(?= (?:also )?(?:states|mentions|says|notes|explains) that))"
    rf",? (?:{_NEUTRALLY} )?(?P<verb>{REPORTS}|agree)"
    r"(?P<that> that\b,?|[:,]|$|(?<=says) to\b|(?<=states) to\b|(?= )) ?",
    re.IGNORECASE,
)
_GIVES_AS = re.compile(
    rf"(?:{MATERIAL}|{_ONE_SOURCE}) (?:gives?|puts?|lists?|names?|shows?)"
    r"((?: (?!(?:that|how|wh\w+|such|as)\b)[^\s,;]+){1,15}?) (?:as|to be|at(?= [$€£]?\d)) (?!well)",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    rf",? \(?{_ATTRIBUTION}(?:\)|,|(?=[.!?:;]|$))|, {SOURCE} (?:{REPORTS})(?:,|(?=[.!?]?$))"
    rf"| \((?:see|from|in) {MATERIAL}\)",
    re.IGNORECASE,
)
_POINTER = re.compile(
    rf"(?:(?:this|these|that)(?: \w+)? (?:is|are|was|can be) (?:also )?"
    rf"(?:{_TOLD} (?:in|by)|according to|based on|from)|see(?: also)?|sources?:|ref\w*:) {MATERIAL}"
    r"(?: for (?:more |further )?(?:details|information))?\W*"
    r"|(?:sources?|references?|citations?):\W*",
    re.IGNORECASE,
)
_TAKES_A_CLAUSE = r"sa[yi]|stat|not|wr|confirm|indicat|show|found|put|report|conclud|warn|claim"
_NO_CLAUSE = r"(?:nothing|little|how|what|why|which|whether)\b"
_MOST_LAYERS = 6


def unframed(text: str) -> str:
    """The text without leading connectives and without neutral attribution to the sources."""
    if _POINTER.fullmatch(text):
        return ""
    for _ in range(_MOST_LAYERS):
        text = _equated(text)
        match = _CONNECTIVE.match(text) or _OPENING.match(text) or _reported(text)
        if not match:
            break
        text = text[match.end() :]
    return _ASIDE.sub("", text).lstrip(",;: ")


def _equated(text: str) -> str:
    """Read "The passage gives the fee as $5" as "the fee is $5"."""
    match = _GIVES_AS.match(text)
    if not match:
        return text
    subject, value = match[1].strip(), text[match.end() :]
    if is_clause(subject) or is_clause(value.partition(",")[0]):
        return text
    return f"{subject} {'are' if is_plural(subject) else 'is'} {value}"


def _reported(text: str) -> re.Match[str] | None:
    """Match "The report says" only where what follows can stand without it."""
    match = _SAYS.match(text)
    if not match:
        return None
    # "The study suggests" and "the policy recommends" hedge; without them the claim is stronger.
    hedges = match["verb"].lower().startswith(("suggest", "recommend", "advis", "claim", "argu"))
    if hedges and not re.fullmatch(MATERIAL, match["source"], re.IGNORECASE):
        return None
    rest = text[match.end() :]
    if match["that"] or not rest:
        return match
    if not re.match(_TAKES_A_CLAUSE, match["verb"]) or re.match(_NO_CLAUSE, rest):
        return None
    says = match["verb"].startswith(("say", "stat"))
    return match if is_clause(rest) or (says and len(rest[:200].split()) > 4) else None
