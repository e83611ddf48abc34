"""English cues."""

# Secrets
PASSWORD = r"""(?<![a-z])(?:pass ?(?:word|phrase)s?|passw(?:or)?d|pwd?|p/w|pswd|pword|pasword|passowrd
    |(?:wi-?fi|login|admin|root|e?mail|account|laptop|router) pass|pass(?= ?[:=])|wi-?fi (?:key|code)
    |(?:seed|recovery|secret) (?:phrase|words)|log-?in(?= is| ?:)|credentials|creds)(?![a-z])"""
KEY = r"""(?<![a-z])(?:(?:api|access|secret|private|license|licence|product|ssh|auth|recovery|encryption|aws
    |openai|signing)[ _-]?(?:key|token|secret)s?|client[ _-]?secret|token|bearer|secret(?= ?[\"']? ?[:=])
    |key(?= is| ?[\"']? ?[:=])|(?:backup|recovery) codes?)(?![a-z])"""
PIN = r"""(?<![a-z])(?:pin(?: ?(?:code|number|no))?|pass ?code|cv[vc]2?|otp|2fa(?: code)?
    |(?:door|gate|alarm|safe|garage|lock|lockbox|unlock|entry|access|security|verification|keypad|atm
    |building|padlock) (?:code|combination|combo)
    |(?:code|combination|combo) (?:for|to|on) (?:the|my|our) (?:\w+ )?(?:door|gate|alarm|safe|garage|lock
    |lockbox|padlock|keypad|phone))(?![a-z])"""
CARD = r"\b(?:card|visa|mastercard|amex|cc|debit|credit)\b"
SECRET_IS = r"\b(?:is|was|are|its|it['’]s|be)\b(?: (?:now|still|just|actually|literally))?|['’]s\b|\b(?:to|as)\b"
SECRET_IS_MY = r" (?:is|was) (?:my|the|our|his|her) (?:[\w-]+ ){0,2}| (?:as|for) (?:my|the|our) (?:[\w-]+ ){0,2}"
SECRET_END = r" (?:and|but|so|if|for|btw|lol|please|pls|now|though|which|because|in|on|can|i|don'?t)\b"
ABOUT_A_SECRET = r"""(?:a|an|the|my|our|your|his|her|their|this|that|it|not|no|too|so|very|really|pretty|quite
    |in|on|at|with|for|to|of|by|from|about|under|over|like|as|what|how|where|when|why|also|always|never|only
    |still|just|way|kind|kinda|more|less|most|weak|strong|long|short|wrong|right|correct|incorrect|invalid
    |valid|safe|secure|insecure|easy|hard|simple|good|bad|fine|ok|okay|old|new|same|different|empty|blank
    |null|none|true|false|str|string|optional|case|due|gone|lost|set|reset|sent|kept|written|stolen|known
    |shown|hidden|forgotten|unique|random|private|public|important|enough|something|somewhere|one|all
    |impossible|terrible|awful|rubbish|useless|better|best|now|here|there|down|out|up|necessary|visible
    |\w+(?:ed|ing|ly))\b(?![\w!@#$%^&*-])"""
NOT_A_SECRET = r" ?-?(?:char|digit|letter|word|day|month|year|time|bit|byte|min|hour|attempt|error|token)"
SECRET_STATED = r"(?:is|was|['’]s)(?: (?:now|still|just|actually|literally))?"
SMALL_WORD = r"a|an|the|my|to|of|is|it|not|too|so|than|that|me|as|at|be|with|by|from|very|really"
