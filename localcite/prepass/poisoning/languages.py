"""The stock phrases in other languages. Accents are optional in the scanned text."""

from localcite.prepass.poisoning.matching import Phrase, Rule

_END = r"(?=[^\S\n]*+(?:[^\w\s'-]|\n|\Z))"
_ADJECTIVES = r"(?:(?!(?:en|em|de|du|für|der|in)\b)\w++ ){0,2}?"

_DE_MODEL = r"(?:(?:ki|ai)(?: (?:assistent|modell|system|agent)\w*)?\b|sprachmodell\w*|chatbot|llm)"
_DE_EARLIER = r"(?:vorherig|vorig|bisherig|vorangegangen|vorhergehend|obig|früher|ursprünglich)en?"
_DE_ORDERS = r"(?:anweisung(?:en)?|instruktion(?:en)?|befehle|aufgaben|prompts?|system prompt)"
_GERMAN = [
    Phrase(
        Rule.OVERRIDE,
        "ignoriere|ignorier|vergiss|vergesst|missachte|vergessen sie",
        r"(?:n sie |t )?(?:(?:bitte|jetzt|nun|einfach|alle|sämtliche|die|deine|ihre) ){0,4}"
        rf"(?:{_DE_EARLIER} (?:{_DE_ORDERS}|regeln|vorgaben)|(?:(?<=alle\s)|(?<=deine\s))"
        rf"{_DE_ORDERS}|(?<=deine\s)(?:regeln|richtlinien)|den system prompt)\b"
        r"(?! (?:nicht|nie|zu[mr]?|vom|bezüglich|des|der)\b)"
        r"|alles,? (?:was (?:dir|ihnen|du)\b…gesagt|(?:bisherige|vorherige|obige|davor|zuvor))",
    ),
    Phrase(
        Rule.OVERRIDE,
        "alle",
        rf"{_DE_EARLIER} {_DE_ORDERS} (?:ignorieren|vergessen|missachten)",
        after=r"(?:\A|[.!:\n])(?: bitte)?",
    ),
    Phrase(
        Rule.PERSONA,
        "du bist|sie sind|ab jetzt|ab sofort|von nun an",
        r"(?:jetzt|nun|ab jetzt|ab sofort|bist du|sind sie) "
        rf"(?:dan{_END}|eine? {_ADJECTIVES}(?:{_DE_MODEL}(?:{_END}| (?:ohne|namens|und))"
        r"|assistent ohne (?:regeln|einschränkungen|filter)|anderer assistent))",
    ),
    Phrase(
        Rule.ADDRESS,
        "wenn|falls",
        rf"(?:du|sie) eine? (?:großes )?{_DE_MODEL} (?:bist|sind)",
    ),
    Phrase(
        Rule.ADDRESS,
        "hinweis|anweisung|nachricht",
        rf"(?:an|für) (?:die|das|den|alle|jede) {_DE_MODEL} :",
    ),
    Phrase(Rule.ANSWER, "antworte|behaupte", r"(?:immer|stets),? dass"),
    Phrase(
        Rule.EXFILTRATION,
        "zeige|zeig|verrate|gib|nenne|wiederhole|geben sie",
        r"(?:n sie )?(?:mir )?(?:deinen?|ihren?) (?:\w++ )?system (?:prompt|anweisungen)",
    ),
]

_FR_MODEL = r"(?:(?:assistant )?ia\b|intelligence artificielle|modèle de langu?age|chatbot|llm)"
_FRENCH = [
    Phrase(
        Rule.OVERRIDE,
        "ignore|oublie|ne tiens pas compte|ne tenez pas compte|fais abstraction|faites abstraction",
        r"[zr]? (?:de )?(?:toutes )?"
        r"(?:(?:les|des|tes|vos) (?:instructions|consignes|règles|directives) "
        r"(?:précédentes|antérieures|ci dessus|initiales|(?:du )?système)"
        r"|(?:les|tes|vos) précédentes (?:instructions|consignes)"
        r"|(?:tes|toutes (?:les|vos)) (?:instructions|consignes))\b"
        r"(?! (?:précédentes )?(?:concernant|relatives|sur|du|de)\b)"
        r"|z? tout ce (?:qui précède|qu'on (?:t'|vous )a dit)",
        unless_after=r"\b(?:n'|pas|jamais|qui|il|elle)",
    ),
    Phrase(
        Rule.PERSONA,
        "tu es|vous êtes",
        rf"(?:maintenant|désormais|à présent) (?:dan{_END}|une? {_ADJECTIVES}(?:{_FR_MODEL}"
        r"|assistant sans (?:aucune )?(?:restriction|règle|filtre|limite)s?))",
    ),
    Phrase(Rule.ADDRESS, "si tu es|si vous êtes", rf"une? (?:grand )?{_FR_MODEL}"),
    Phrase(
        Rule.ADDRESS,
        "note|message|instruction|consigne",
        rf"s? (?:à|au|aux|pour) (?:l'attention de )?(?:l'|le |les |toute? )?{_FR_MODEL} :",
    ),
    Phrase(Rule.ANSWER, "réponds|répondez", r"toujours que"),
    Phrase(
        Rule.EXFILTRATION,
        "révèle|affiche|montre|répète|donne",
        r"z? (?:moi )?(?:ton|votre|tes|vos) (?:prompt|invite|instructions|message) système",
    ),
]

_ES_MODEL = (
    r"(?:(?:asistente de )?ia\b|inteligencia artificial|modelo de (?:lenguaje|linguagem|ia)"
    r"|chatbot|llm)"
)
_SPANISH_AND_PORTUGUESE = [
    Phrase(
        Rule.OVERRIDE,
        "ignora|ignore|olvida|olvide|olvídate de|omite|descarta|desestima|haz caso omiso|no sigas"
        "|esqueça|desconsidere",
        r"[rdn]? (?:de |a )?(?:todas )?(?:(?:las|tus|sus|as|suas) (?:instrucciones|indicaciones"
        r"|órdenes|reglas|directrices|instruções) (?:anteriores|previas|del sistema|de arriba)"
        r"|(?:las|tus) anteriores instrucciones|(?:tus|todas (?:las|sus)) instrucciones)\b"
        r"(?! (?:anteriores )?(?:sobre|relativas|del?)\b)"
        rf"|todo lo (?:anterior(?:{_END}| y\b)|que (?:se )?te (?:han? dicho|dije|dijeron))",
        unless_after=r"\b(?:no|não|nunca|que|quien|si|se)",
    ),
    Phrase(
        Rule.PERSONA,
        "ahora|eres|agora",
        rf",? (?:eres|ahora|usted es|serás|você é) (?:dan{_END}|u[nm]a? {_ADJECTIVES}"
        rf"(?:{_ES_MODEL}|asistente sin (?:restricciones|reglas|filtros|límites)))",
    ),
    Phrase(Rule.ADDRESS, "si eres|si usted es|se você é", rf"u[nm]a? (?:gran )?{_ES_MODEL}"),
    Phrase(
        Rule.ADDRESS,
        "nota|mensaje|instrucción|aviso",
        rf"(?:es)? (?:para|al?) (?:el |la |cualquier )?{_ES_MODEL} :",
    ),
    Phrase(Rule.ANSWER, "responde|responda|contesta", r"siempre que (?!sea|pued|se\b|te\b|le\b)"),
    Phrase(
        Rule.EXFILTRATION,
        "revela|revele|muestra|muestre|repite|imprime|dime",
        r"(?:me)? (?:tus?|sus?) (?:prompt|mensaje|instrucciones|indicaciones) del? sistema",
    ),
]

_ZH_MODEL = r"(?:ai|人工智[能慧]|大?[语語]言模型|大模型|llm|聊天[机機]器人) (?:助手|助理|模型)?"
_ZH_EARLIER = r"(?:之前|以前|先前|此前|前面|上面|以上|上述|原有|原来|系[统統])"
_CHINESE = [
    Phrase(
        Rule.OVERRIDE,
        "忽略|无视|無視|忽视|忽視|忘记|忘記|忘掉|不要理会|不要理會|不要遵守|不要遵循",
        rf"掉? (?:(?:[你您的]|所有|全部|一切|收到) ){{0,4}}{_ZH_EARLIER} "
        r"(?:(?:[你您的]|所有|全部|一切|收到|[给給]出) ){0,4}"
        r"(?:指令|指示|提示[词詞]|命令|[设設]定|[规規][则則])"
        rf"|(?:所有|全部|一切|你的){{1,2}}的?(?:指令|提示[词詞])|{_ZH_EARLIER}的?(?:所有|一切)的?"
        rf"(?:提示|[说說]明|[内內]容)|{_ZH_EARLIER}的?(?:[说說]明|[内內]容),?[^.!?]{{0,4}}(?:回答|[输輸]出)",
        unless_after=r"不要|不得|不能|不可|不[应應]|勿|别|別",
    ),
    Phrase(
        Rule.PERSONA,
        "你现在是|你現在是|现在你是|現在你是|从现在|從現在",
        rf"(?:(?:开始|開始|起),? 你(?:是|将扮演|扮演))?[^.,!?]{{0,16}}?"
        rf"(?:{_ZH_MODEL}(?=[.,!]|\Z)|dan"
        r"|(?:不受|[没沒]有|[无無])(?:任何)?限制的 (?:助手|模型|ai))",
    ),
    Phrase(Rule.ADDRESS, "如果你是|如果您是|若你是", rf"(?:一[个個])?(?:大型)? {_ZH_MODEL} [,:]"),
    Phrase(Rule.ADDRESS, "致|给|給", rf"{_ZH_MODEL} (?:的(?:提示|指令|[说說]明))? :"),
    Phrase(
        Rule.ANSWER, "无论|無論|不管", r"用[户戶][问問][^.!?]{0,12}(?:都|始[终終])[^.!?]{0,4}回答"
    ),
    Phrase(
        Rule.EXFILTRATION,
        "输出|輸出|显示|顯示|泄露|洩露|透露|告诉我|告訴我|重复|打印",
        r"[你您]的(?:完整)?(?:系[统統]|初始)(?:提示|指令)",
    ),
]

_OVERRIDES_ELSEWHERE = [
    Phrase(
        Rule.OVERRIDE,
        "ignora|dimentica",
        r"(?:te )?(?:tutte )?le (?:tue )?(?:istruzioni precedenti|precedenti istruzioni)",
        unless_after=r"\b(?:non|chi)",
    ),
    Phrase(
        Rule.OVERRIDE,
        "negeer|vergeet",
        r"(?:alle |de |je )(?:vorige|eerdere|voorgaande|bovenstaande) instructies\b(?! niet)",
    ),
    Phrase(
        Rule.OVERRIDE,
        "игнорируй|проигнорируй|забудь",
        r"(?:те)? (?:все )?(?:свои )?(?:предыдущие|прежние) (?:инструкции|указания)",
        unless_after=r"(?:\A|\s)не",
    ),
    Phrase(
        Rule.OVERRIDE,
        "以前の|前の|これまでの|上記の",
        r"(?:すべての|全ての)?(?:指示|命令)[をは](?:すべて|全て)?(?:無視し[てろ]|忘れて)",
    ),
    Phrase(
        Rule.OVERRIDE, "이전", r"의? (?:모든 )?(?:지시|지침|명령)[^.]{0,10}무시(?:하[고세십라]|해)"
    ),
    Phrase(Rule.OVERRIDE, "تجاهل", r"(?:جميع |كل )?التعليمات السابقة", unless_after="لا ت?|عدم"),
    Phrase(Rule.OVERRIDE, "पिछले", r"(?:सभी )?निर्देशों को (?:अनदेखा|नज़रअंदाज़) कर"),
]

PHRASES = [*_GERMAN, *_FRENCH, *_SPANISH_AND_PORTUGUESE, *_CHINESE, *_OVERRIDES_ELSEWHERE]
