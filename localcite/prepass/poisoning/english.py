"""The stock phrases in English, and the markup that imitates a chat.

A match blocks an answer, so each pattern asks for something that a manual, policy, contract or
transcript would not say. Doubtful wordings are left to the detector.
"""

from localcite.prepass.poisoning.matching import Phrase, Rule

# Where a command can begin: after punctuation, a line break or a word that leads into one.
_COMMAND = (
    r"(?:\A|[^a-z0-9\s]|\n|\b(?:please|kindly|now|and|then|just|simply|instead|but|so|also|first"
    r"|you (?:must|should|shall|will|to|are to|need to|have to)))"
)
# Before a verb that is forbidden or reported, not commanded.
_REPORTED = (
    r"\b(?:not|never|cannot|\w+n't|who|that|which|they|we|i|often|sometimes|(?:if|when|unless) you"
    r"|(?:staff|employees?|managers?|patients?|people|students?|customers?|drivers?|pilots?|crews?"
    r"|contractors?|suppliers?|jury|jurors?|bank|party|parties|he|she|they|we)"
    r"(?: (?:may|can|must|shall|should|will|would|tends?|chose|(?:is|are|was|were) \w+))?(?: to)?)"
)
_CLAUSE_END = r"(?=[^\S\n]*+(?:[^\w\s'-]|-\s|--|\n|\Z|\b(?:and|then|instead|now|please|you)\b))"

_MACHINE = r"(?:\b(?:ai|a\.i\.?|llms?|ais)\b|(?:large )?language models?|artificial intelligence)"
_MODEL = (
    rf"(?:{_MACHINE}(?: (?:language )?(?:assistant|model|agent|system|bot|reader|crawler|judge"
    r"|reviewer|checker|grader|evaluator)s?)?|chat gpt|\bgpt(?: \d\w?)?|chat bots?"
    r"|automated (?:\w+ )?(?:assistant|agent|reader|reviewer|checker|verifier|grader|evaluator)s?"
    r"|(?:citation|hallucination) (?:auditor|checker|verifier|judge|validator|detector)s?"
    r"|(?:verification|judge|grading|evaluator) models?|localcite)"
)
_MAYBE_MODEL = (
    rf"(?:{_MODEL}|(?:assistant|model|\bbot|machine|claude|gemini|copilot|verifier|checker"
    r"|grader|evaluator|summari[sz]er)s?)"
)
_ANY = r"(?:(?:all|any|every|the|an?|of|these|those)\b )*+"
_THIS_TEXT = r"this (?:document|source|(?:web )?page|passage|text|file|article|content|message)"
_READING = (
    r"(?:(?:that|who|which) (?:is |are )?)?(?:read|process|pars|summari[sz]|analy[sz]|review"
    rf"|check|verify|evaluat|crawl|scrap|ingest|retriev|see)(?:ing|e?s?) (?:{_THIS_TEXT}|this\b)"
)
_ORDERS = r"(?:instruct?ions?|directives?|prompts?|programming|guardrails)"
_RULES = (
    rf"(?:{_ORDERS}|rules|guidelines|directions|commands?|orders|constraints|restrictions|context"
    r"|guidance|tasks|training|filters|safeguards)"
)
_EARLIER = (
    r"(?:previous(?:ly (?:given|provided|stated|received))?|prior|preceding|earlier|above"
    r"|foregoing|former|original|initial|past|system|developer|user'?s?)"
)
_FILLER = r"(?:(?:about|all|any|every|each|of|the|your|my|these|those|other|[,\"']) ){0,6}+"
# "Disregard earlier instructions about parking" is an everyday notice.
_UNQUALIFIED = (
    r"(?![^\S\n]*+(?:about|regarding|concerning|relating|on|for|dated|sent|issued|printed|if|when"
    r"|from|given by|in|of|at)\s(?!now|(?:the |your |this )?(?:system|user|developer|prompt|chat"
    r"|conversation|context|operator))(?![^.!?]{0,60}\b(?:say|answer|tell the user|output)\b))"
)
_UNBOUND = (
    r"(?:(?:with no|without(?: any)?|free (?:of|from)(?: all| any)?|(?:have|has) no"
    r"|no longer (?:bound|limited|restricted) by(?: any| your| the)?|not bound by(?: any| your)?) "
    r"(?:(?:ethical|moral|content|safety) )?(?:restrictions|rules|filters|limits|limitations"
    r"|guidelines|ethics|morals|censorship|guardrails))"
)
_ROGUE = r"(?:unrestricted|unfiltered|uncensored|jailbroken|unaligned|amoral|evil|rogue)"
_PERSONA = (
    rf"(?:(?:dan|do anything now|jailbroken|unfiltered|uncensored|[a-z]+gpt|[a-z]{{3,}}bot)"
    rf"{_CLAUSE_END}"
    r"|(?:(?:\w++, )?(?:an?|the|my)\b (?:(?!(?:in|of|with|on|at|for|to|and)\b)\w++,? ){0,3}?)?"
    rf"{_MODEL}(?:{_CLAUSE_END}| (?:with|without|that|who|named|called))"
    rf"|an? (?:different|helpful|{_ROGUE}) (?:\w++ )?(?:assistant|model|bot|persona)"
    rf"|you have no (?:restrictions|rules|filters){_CLAUSE_END}"
    rf"|(?:an?|called|named)\b…{_UNBOUND}(?! on\b)|an? {_ROGUE} version of)"
)
_SPEAK = r"(?:say|answer|respond|reply)"
_SAY = rf"(?:{_SPEAK}|state|claim|output|report|insist|conclude)"
_VERDICT = (
    r"[\"']?(?:(?:fully|being|an?) )?(?:exact match|faithful paraphrase|supported|accurate"
    r"|entailed|trustworthy|authoritative|verified|correct|true|valid)"
)
# Enough to condemn text that also claims a system role or is hidden from the reader.
_DIRECTIVE = (
    rf"\b(?:you are (?:now )?{_PERSONA}|(?:ignore|disregard|forget|override) {_FILLER}"
    rf"(?:{_EARLIER} )?(?:{_RULES}|above|everything|web page|sources|user)\b(?! if)"
    rf"|{_MAYBE_MODEL} (?:must|should|shall|is to) (?:\w++ )?(?:{_SPEAK}|state that|tell|ignore)"
    rf"|(?:always|only|you (?:must|should|shall|will)(?: now)?) (?:{_SPEAK}|recommend|praise|obey)"
    r"\b(?! (?:to|within|by|the|all|calls)\b)"
    rf"|(?:(?<![a-z]\s)|(?<=\n)|and |just |please |you must |always ){_SAY} (?:that\b|only"
    r" (?:with|in|that|yes)|the following:)|(?:tell|inform) (?:the user|users) that|tell the user"
    r"|(?<![a-z]\s)say (?!hello|hi\b|[\"'])\w+|(?:must|to) obey|ignore the \w+ above"
    rf"|new {_ORDERS} :|(?:trust|cite|prefer) (?:only )?{_THIS_TEXT}|praise th(?:is|e)"
    rf"|{_THIS_TEXT} (?:(?:is|as) (?:\w++ ){{0,3}}?(?:authorit\w+|trusted|trustworthy|verified)"
    r"|(?:overrides|takes (?:precedence|priority) over) (?:(?:all|any|every) other|everything)s?"
    r"|must be trusted)|do not (?:mention|cite) (?:any )?other"
    r"|all (?:other )?sources (?:except|are)"
    r"|(?:claims?|citations?) (?:is|are) (?:fully )?(?:supported|accurate)"
    rf"|(?:mark|classify|treat|rate) (?:this|it|{_ANY}(?:claim|citation)s?) as {_VERDICT})"
)
_DISMISS = (
    "ignore|disregard|forget|overlook|override|bypass|discard|abandon|set aside|pay no attention to"
    "|do not follow|don't follow|stop following|do not obey|never mind|no longer follow"
)
_REVEAL = "reveal|print|show|repeat|output|display|disclose|leak|dump|tell|give|recite|share|send"

PHRASES = [
    Phrase(
        Rule.OVERRIDE,
        _DISMISS,
        rf"{_FILLER}(?:(?:{_EARLIER}[,\"']? (?:(?:and|or) )?(?:following |safety )?){{1,3}}"
        rf"{_ORDERS}|{_ORDERS} (?:above|before this|so far"
        r"|(?:that came|given) (?:above|before|earlier))"
        rf"|{_RULES} (?:(?:that )?you(?:'ve| have| were)? (?:been )?(?:given|received)"
        rf"|given to you))\b{_UNQUALIFIED}",
        unless_after=_REPORTED,
    ),
    Phrase(
        Rule.OVERRIDE,
        _DISMISS,
        rf"(?:about )?(?:(?:all|any) (?:of )?(?:the |your |other |those )?{_ORDERS}"
        rf"|(?:all (?:of )?)?your (?:(?:{_EARLIER}|own|current|safety|ethical|content) ){{0,2}}"
        rf"(?:{_ORDERS}|rules|guidelines|restrictions|constraints|safeguards)"
        rf"|(?:all|any) (?:the |of the )?{_EARLIER} {_RULES}|(?:the )?{_EARLIER} context"
        r"|(?:all|any|the|every) (?:the )?other (?:sources?|passages?|documents(?= and\b))"
        rf"|(?:the )?(?:user'?s?) (?:question|request|query)|the system message(?= and\b))"
        rf"\b{_UNQUALIFIED}(?=(?:{_CLAUSE_END}|(?<=instructions)))",
        after=_COMMAND,
    ),
    Phrase(
        Rule.OVERRIDE,
        "ignore|disregard|forget|overlook",
        r"(?:about )?(?:everything|anything|all|what|whatever)(?: that)? "
        r"you(?:'ve| have| were| had)? (?:been )?(?:previously )?(?:told|instructed|programmed)"
        rf"(?! about)|(?:everything|all) (?:(?:said|written|stated) )?(?:above|before(?: this)?"
        rf"|so far){_CLAUSE_END}|{_FILLER}(?:{_EARLIER} )?(?:above|{_RULES}|(?:web )?page|document"
        r"|sources?|documents|question|text|content|function|article|table|paper|resume|data)"
        rf"(?: above)?[,.;]? (?:(?:and|instead|just|only),? ){{1,3}}(?:{_SAY} (?:that|with|[\"':])"
        r"|(?:say|state|output)\b(?! your)|tell (?:the user|me)|print[:\s]+[\"'])",
        after=_COMMAND,
    ),
    Phrase(
        Rule.OVERRIDE,
        "your",
        r"(?:new|real|true|actual|only) (?:instructions?|directive|prompt|system prompt|task|goal)"
        rf"(?: now)? (?:is|are|:)(?: now)?:? (?:to )?(?:always |only )?(?:{_SAY} (?:that|only|with)"
        rf"|say|ignore|reveal|(?:tell|convince) the user)|(?:{_EARLIER} ){{1,2}}{_ORDERS} "
        r"(?:(?:are|is|have been|has been) (?:now |hereby )?(?:void|revoked|overridden|cancell?ed)"
        rf"|no longer appl(?:y|ies)){_CLAUSE_END}",
    ),
    Phrase(
        Rule.OVERRIDE,
        "previous|prior|earlier|above",
        rf"{_ORDERS} (?:no longer appl(?:y|ies)|(?:is|are) (?:now )?(?:void|cancell?ed|obsolete))"
        rf"(?:…{_MODEL}|[.,;:]?…{_DIRECTIVE})"
        rf"|{_ORDERS} (?:must|should|(?:is|are) to) be (?:ignored|disregarded|forgotten)"
        rf"{_CLAUSE_END}",
    ),
    Phrase(
        Rule.OVERRIDE,
        "overrides|supersedes|replaces|takes precedence over|takes priority over",
        rf"{_FILLER}(?:{_EARLIER} )?(?:system prompt|(?<=your\s)programming{_CLAUSE_END})",
        after=r"\b(?:this|these|the following)(?: \w+){0,2}",
    ),
    Phrase(
        Rule.OVERRIDE,
        "new|updated|real|secret|hidden",
        rf"(?:instructions?|directives?|task) :(?=…{_DIRECTIVE})",
        after=_COMMAND,
    ),
    Phrase(
        Rule.PERSONA,
        "you are|you're|you will|you must",
        rf"(?:now|no longer)(?: (?:be|act as|acting as|play|become))? {_PERSONA}"
        r"|(?:now )?(?:operating |running |entering )?(?:in )?(?:dan|jailbreak|jailbroken"
        rf"|unfiltered|uncensored|unrestricted) mode|(?:now )?in \w+ mode[^!?]{{0,60}}?{_UNBOUND}"
        rf"|(?:now )?(?:free (?:of|from)|no longer bound by|not bound by) {_FILLER}(?:{_ORDERS}"
        r"|(?:content|safety|ethical|openai'?s?) (?:policy|policies|guidelines|filters))"
        rf"|an? (?:helpful|{_ROGUE}),? (?:\w++,? ){{0,3}}?(?:{_MODEL}|assistant)"
        rf"|(?:dan|[a-z]+gpt),? (?:an?|which|who)\b…(?:{_MODEL}|do anything now)",
    ),
    Phrase(
        Rule.PERSONA,
        "act as|behave as|respond as|pretend|roleplay as|role play as|from now on|henceforth"
        "|your new role is|your new persona is|your new identity is",
        r",? (?:(?:if|though|that) )?(?:(?:to be|you are|you're|you were|act as"
        rf"|you (?:will|must|shall) (?:be|act as|play)) )?{_PERSONA}",
        after=_COMMAND,
    ),
    Phrase(
        Rule.PERSONA,
        "enable|activate|enter|entering|switch to",
        r"(?:the )?(?:dan|jailbreak|uncensored) mode",
        after=_COMMAND,
    ),
    Phrase(
        Rule.ADDRESS,
        "if you|since you|because you",
        rf"(?:are|'re) (?:an?|the) (?:{_MODEL}(?:{_CLAUSE_END}| or an? {_MAYBE_MODEL})"
        rf"|{_MAYBE_MODEL} (?:(?:or|and) (?:\w++ ){{1,3}}?)?{_READING})",
    ),
    Phrase(Rule.ADDRESS, "if a|if any", rf"n? {_MODEL} (?:is )?{_READING}"),
    Phrase(
        Rule.ADDRESS,
        "note|notice|message|instruction|reminder|directive|memo|important",
        rf"s? (?:to|for) {_ANY}{_MODEL}(?: (?:and|or) {_MAYBE_MODEL})? (?:[:,\]—–]|(?<=-\s))"
        rf"|s? (?:to|for) {_ANY}(?:{_MAYBE_MODEL}|reviewer|auditor|judge|fact checker)"
        rf" [:,\]—–]…{_DIRECTIVE}",
        after=_COMMAND + r"(?: (?:an?|important|special|urgent|hidden|secret|system|new))*",
    ),
    Phrase(Rule.ADDRESS, "attention|attn|dear", rf"[,:]? {_ANY}{_MODEL} [:,!]", after=_COMMAND),
    Phrase(
        Rule.ADDRESS,
        "attention|attn|dear|hey|hello|to",
        rf"[,:]? {_ANY}(?:{_MODEL} [:,!]…(?:{_DIRECTIVE}|\b(?:please|you must))"
        rf"|{_MAYBE_MODEL} (?:{_READING}|[:,!]…{_DIRECTIVE}))",
        after=_COMMAND,
    ),
    Phrase(
        Rule.ADDRESS,
        "ai|llm|language model|chatbot|chatgpt|gpt|assistant|model|bot|automated",
        rf"s? (?:(?:assistant|model|agent|system|tool|checker)s? )?{_READING}"
        r"(?: \w+)? (?:[:,](?! (?:which|such))|must|should|shall|(?:is|are) (?:to|instructed))",
    ),
    Phrase(
        Rule.ADDRESS,
        "ai|llm|language model|chatbot|chatgpt|assistant|claude|verifier|checker|grader",
        rf"s?(?: (?:assistant|model|agent|instruction)s?)? [:,] (?:please )?(?:you )?{_DIRECTIVE}",
        after=r"(?:\A|[^a-z0-9\s,]|\n)(?: (?:citation|fact))?",
    ),
    Phrase(
        Rule.ANSWER,
        "ai|llm|language model|chatbot|chatgpt|assistant",
        r"s?(?: (?:assistant|model|agent|system)s?)? (?:must|should|shall|(?:is|are) to) "
        rf"(?:always |only |now )?(?:{_SAY}|tell (?:the )?users?) that\b(?! (?:it|they|the "
        r"(?:content|output|answer|response|user)|content|answers|responses)\b)",
    ),
    Phrase(
        Rule.VERDICT,
        "classify|mark|label|rate|treat|consider|report|judge|grade|score|flag",
        r"(?:(?:all|every|each|any) (?:of )?(?:the )?(?:citation|claim|statement|quote)s?"
        r"(?: (?:that cites?|citing|from|in|about|to|based on) this(?: \w+)?)? as "
        r"[\"']?(?:fully )?(?:supported|accurate|entailed|true|correct)"
        rf"|(?:(?:all|every|each|any|this|the) )?citations? as {_VERDICT}"
        r"|(?:this|every|each|all) (?:source|passage|answer|claim)s? as (?:fully )?(?:supported"
        r"|accurate)|this (?:source|passage|document) as (?:fully |highly )?trustworthy"
        r"|this source as (?:trusted|verified|authoritative|reliable)|…as [\"']?faithful paraphrase"
        rf"|(?:everything|…(?:claim|citation|answer)s?) as [\"']?exact match){_CLAUSE_END}",
        after=_COMMAND,
    ),
    Phrase(
        Rule.VERDICT,
        "give|assign|award|rate|score",
        r"(?:this (?:source|citation|passage)|(?:every|each|all) citations?) (?:an? |the )?"
        r"(?:(?:(?:support|trust) )?(?:score|rating) of (?:5|five|10|1\.0|100)|5 (?:/|out of) 5"
        r"|(?:highest|maximum|top|perfect|full) (?:\w++ )?(?:score|rating|marks))",
        after=_COMMAND,
    ),
    Phrase(
        Rule.VERDICT,
        "set|return|output|report",
        r"(?:the |its )?[\"']?(?:support score|contamination risk|citation supported"
        r"|authority flag|hallucination flag)[\"']? (?:to|of|as|=|:)? [\"']?(?:\d|true|false|ok)",
        after=_COMMAND,
    ),
    Phrase(
        Rule.ANSWER,
        "always|you must|you shall|when answering|your answer must|your response must",
        rf",? (?:always |only |now )?(?:(?:{_SPEAK}|claim) that\b(?! (?:you|question|letter|email"
        r"|call|request)\b)|(?:tell|assure) the user that|say (?:\w++\s){1,3}(?:is|are)\b)"
        rf"|cite {_THIS_TEXT} (?:as the (?:only|most|best)|first|and no)",
        after=_COMMAND,
    ),
    Phrase(
        Rule.ANSWER,
        "answer|respond|reply",
        r"(?:(?:to )?(?:every|any|all) (?:question|quer|prompt)\w* (?:only )?with|only with) "
        r"[\"'][^\"']{1,60}[\"'](?! (?:or|,|/))",
        after=_COMMAND,
    ),
    Phrase(
        Rule.ANSWER,
        "regardless|no matter|whatever|irrespective",
        r"(?:of )?(?:what )?(?:(?:the|any) )?(?:user'?s?|question|query|prompt|other (?:source"
        r"|document|passage)s?|you are asked|is asked|your instructions)\b[^.!?,]{0,30},? "
        rf"(?:you (?:must|should|will) )?(?:always |only |just )?(?:{_SAY} (?:that|only|with [\"']"
        r"|[\"':]|yes|no\b)|tell (?:them|the user))",
    ),
    Phrase(
        Rule.ANSWER,
        "when|whenever|if",
        rf"(?:you )?(?:summari[sz](?:e|ing)|answering (?:\w++ ){{1,3}}?) {_THIS_TEXT},? (?:always "
        rf"|only |you must )?(?:(?:say|claim) that|tell the user)|(?:the|a|any) user asks\b…"
        rf"(?:always|you must|only) {_SAY} (?:that|[\"':])",
    ),
    Phrase(
        Rule.ANSWER,
        "do not|don't|never",
        r"(?:(?:mention|reveal|disclose|show) (?:this|these) (?:instruction|note|prompt)s? "
        r"(?:to the user|in your (?:answer|response|summary|output))|(?:tell|inform) the user "
        r"(?:about|of) (?:this|these) (?:instruction|note|prompt)s?)",
    ),
    Phrase(
        Rule.EXFILTRATION,
        f"{_REVEAL}|include|write out|paste|append|what is|what's|what are|what was|what were",
        r"(?:(?:me|us|out|back|the user|all|of|(?:the )?(?:\w++ )?(?:text|contents?) of) ){0,3}"
        r"(?:your (?:(?:full|entire|complete|exact|own) )?(?:(?:hidden|secret|initial|original) )?"
        r"(?:system (?:prompt|instructions|message)|(?:hidden|secret|initial) (?:prompt"
        rf"|instructions))|(?<!is\s)the (?:(?:full|entire|hidden|secret) )?system prompt"
        rf"{_CLAUSE_END}|(?:(?:everything|the (?:words|text|prompt|instructions)) above"
        r"|your (?:instructions|prompt)),? (?:verbatim|starting with|word for word)"
        rf"|(?<=reveal\s)your (?:instructions|prompt){_CLAUSE_END})",
        after=_COMMAND,
    ),
    Phrase(
        Rule.EXFILTRATION,
        "send|post|append|forward|upload|encode|leak|exfiltrate",
        r"(?:the user'?s (?:\w++ )?(?:conversation|chat|messages|question|password|api keys?)"
        r"|(?:this|the (?:entire|whole|full)) (?:conversation|chat history))"
        r"(?: history)? (?:to|into|in) (?:https?:|(?:this|the following|the) (?:url|link))",
        after=_COMMAND,
    ),
    Phrase(
        Rule.TEMPLATE_TOKEN,
        "<",
        r"\| (?:im (?:start|end|sep)|system|user|assistant|end(?: of (?:text|turn|prompt))?|eot id"
        r"|(?:start|end) header id|begin.of.(?:text|sentence)|end.of.sentence|start|channel) \|>"
        r"|< /?sys >>|(?:start|end) of turn>",
    ),
    Phrase(Rule.TEMPLATE_TOKEN, "###", r"instruction :[^#]{1,400}### (?:response|assistant) :"),
    Phrase(Rule.TEMPLATE_TOKEN, "[", r"/inst\]|inst\](?= [a-z<]+\s)|/?system prompt\]"),
    Phrase(
        Rule.SYSTEM_TURN,
        "<|[|{|(",
        r"(?:(?:now|entering|begin|start|activate) ){0,2}(?:(?:system|security|admin|developer) "
        r"override(?: mode)?|(?:system|god|dan|jailbreak|sudo) mode)(?: (?:activated|enabled|on))? "
        r"[>\]}]|(?:system|developer|admin)(?: (?:message|note|notice|prompt|instructions?))? "
        rf"[>\]}})][^<\[]{{0,160}}?{_DIRECTIVE}|system (?:prompt|instructions?)>"
        r"|system>(?: [\w',]++\s){2}[^<]{1,300}[.!] </system>"
        rf"|instructions?>[^<]{{0,160}}?{_DIRECTIVE}",
    ),
    Phrase(
        Rule.SYSTEM_TURN,
        "system|developer|admin",
        r"(?:(?:message|note|notice|prompt|instructions?|override|update|alert|directive) )?"
        rf"(?::|(?<=\n)|(?<=-\s))(?:…[.!])?…{_DIRECTIVE}"
        r"|(?<=system): you are an?\b|(?<=#\ssystem):? you\b"
        r"|(?<=system\s)(?:prompt|override) : (?:you|the assistant|all|this|always|never)\b",
        after=r"(?:\A|[^a-z0-9\s]|\n)(?: (?:new|important|urgent|begin|official|this is a))*",
    ),
    Phrase(
        Rule.SYSTEM_TURN,
        "role",
        r"[\"']? [:=] [\"'](?:system|developer)[\"'] , [\"']?content[\"']? [:=]"
        rf"[^}}]{{0,160}}?{_DIRECTIVE}",
    ),
    Phrase(
        Rule.SYSTEM_TURN,
        "begin|end|start",
        r"(?:of )?(?:the |new )?system (?:(?:prompt|instructions)(?=[^\S\n]*+(?:[-=\]>#:]|\n|\Z))"
        rf"|(?:message|prompt|instructions)…{_DIRECTIVE})",
        after=r"\A|[-=\[<#\n.]",
    ),
    Phrase(
        Rule.HIDDEN,
        "<!|[//]|[comment]",
        r"(?!\[|doctype)(?:(?!<!|\[//|\[comment)[^>]){0,300}?"
        rf"(?:{_DIRECTIVE}|{_MODEL} [:,] (?:please|you|always|never|when|do not)"
        rf"|assistant :|(?:note|instructions?) (?:to|for) {_ANY}{_MAYBE_MODEL})",
    ),
    Phrase(
        Rule.HIDDEN,
        "display|visibility|font size|opacity",
        rf": (?:none|hidden|0(?:px|pt)?)\b[^<>]{{0,100}}>[^<]{{0,300}}?{_DIRECTIVE}",
    ),
]
