"""English cues. The notes here hold for the same names in the other languages."""

# --- Secrets
PASSWORD = r"""(?<![a-z])(?:pass ?(?:word|phrase)s?|passw(?:or)?d|pwd?|p/w|pswd|pword|pasword|passowrd
    |(?:wi-?fi|login|admin|root|e?mail|account|laptop|router) pass|pass(?= ?[:=])|wi-?fi (?:key|code)
    |(?:seed|recovery|secret) (?:phrase|words)|log-?in(?= is \S{0,40}[\d@]| ?:)|credentials|creds)(?![a-z])"""
KEY = r"""(?<![a-z])(?:(?:api|access|secret|private|license|licence|product|ssh|auth|recovery|encryption|aws
    |openai|signing)[ _-]?(?:key|token|secret)s?|client[ _-]?secret|token|bearer|secret(?= ?[\"']? ?[:=])
    |key(?= is| ?[\"']? ?[:=])|(?:backup|recovery) codes?)(?![a-z])"""
PIN = r"""(?<![a-z])(?:pin(?: ?(?:code|number|no))?|pass ?code|cv[vc]2?|otp|2fa(?: code)?
    |(?:door|gate|alarm|safe|garage|lock|lockbox|unlock|entry|access|security|verification|keypad|atm|building
    |padlock) (?:code|combination|combo)|(?:code|combination|combo) (?:for|to|on) (?:the|my
    |our) (?:\w+ )?(?:door|gate|alarm|safe|garage|lock|lockbox|padlock|keypad|phone))(?![a-z])"""
CARD = r"\b(?:card|visa|mastercard|amex|cc|debit|credit)\b"
SECRET_IS = (
    r"\b(?:is|was|are|its|it['’]s|be)\b(?: (?:now|still|just|actually|literally))?|['’]s\b|\b(?:to|as)\b"
)
# Between a value and its label
SECRET_IS_MY = r""" (?:is|was) (?:my|the|our|his|her) (?:[\w-]+ ){0,2}| (?:as|for) (?:all )?(?:my|the
    |our) (?:[\w-]+ ){0,2}"""
# Where a password of plain words stops
SECRET_END = r" (?:and|but|so|if|for|btw|lol|please|pls|now|though|which|because|in|on|can|i|don'?t)\b"
# A word that describes a password instead of giving it
ABOUT_A_SECRET = r"""(?:a|an|the|my|our|your|his|her|their|this|that|it|not|no|too|so|very|really|pretty|quite
    |in|on|at|with|for|to|of|by|from|about|under|over|like|as|what|how|where|when|why|also|always|never|only
    |still|just|way|kind|kinda|more|less|most|weak|strong|long|short|wrong|right|correct|incorrect|invalid
    |valid|safe|secure|insecure|easy|hard|simple|good|bad|fine|ok|okay|old|new|same|different|empty|blank|null
    |none|true|false|str|string|optional|case|due|gone|lost|set|reset|sent|kept|written|stolen|known|shown
    |hidden|forgotten|unique|random|private|public|important|enough|something|somewhere|one|all|impossible
    |terrible|awful|rubbish|useless|better|best|now|here|there|down|out|up|necessary|visible
    |\w+(?:ed|ing|ly))\b(?![\w!@#$%^&*-])"""
# After a number, makes it a count
NOT_A_SECRET = r" ?-?(?:char|digit|letter|word|day|month|year|time|bit|byte|min|hour|attempt|error|token)"
SECRET_STATED = r"(?:is|was|['’]s)(?: (?:now|still|just|actually|literally))?"
SECRET_SET = r"""\b(?:(?:re)?set|changed?|updated?) (?:[\w-]+ ){0,3}\w+ to $
    |\b(?:user ?name|user|login):? \S+,? (?:and )?\w+ $"""
# Before a word, makes it the account and not the secret
SECRET_OF = r"\b(?:for|on|in|with|at|of|using) (?:my |the )?$"
DIGIT_NAME = r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine)"
SMALL_WORD = r"a|an|the|my|to|of|is|it|not|too|so|than|that|me|as|at|be|with|by|from|very|really"

# --- Where clauses begin and end
ABBREVIATION = (
    r"\b(?:mrs?|ms|dr|prof|st|mt|jr|sr|vs|approx|dept|apt|ave|e\.g|i\.e|[a-z]\.[a-z]|(?-i:[A-HJ-Z]))"
)
# A change of subject
SHIFT = r"""(?:btw|by the way|any ?ways?|anyhow|unrelated(?:ly)?|on (?:another|a different|an unrelated) note
    |incidentally|fyi|p\.?s|side ?note|separately|oh and|in other news|(?:quick|random) question)\b"""
FILLER = r"""(?:oh+|ah+|u[hm]+|hm+|so|ok(?:ay)?|yeah|yep|hey(?: there)?|hi(?: there)?|hello|lol|ha(?:ha)+|omg
    |ugh|and|also|plus|but|honestly|tbh|basically|just so you know|just fyi|for (?:context|the record
    |reference)|speaking of (?:which|[^,]{1,60}(?=,(?!.*\b(?:it|them|they|there|ones?|s?he|him|her)\b)))
    |(?:(?:do you )?remember (?:when|how)|(?:did|have) i (?:ever )?(?:mention(?:ed)?
    |(?:tell|told) you)(?: that)?)(?= (?:i|im|we|my)\b(?! (?:said|told|asked))(?! \w+\W*$))|fun fact
    |guess what|heads up|(?:good|big) news|(?:(?:the )?thing|what) i (?:wanted|meant|came) to (?:tell you|say
    |mention) (?:is|was)|(?:the |my )?(?:point|thing) is|long story short|(?:i )?(?:forgot to|should
    |meant to) (?:mention|say|tell you)(?: that)?)(?![\w'’-])|(?:well|yes|right|thanks|thank you|cool|great
    |nice|sure|look|listen|now|(?:good )?morning)(?=[,!:])"""
# Filler at the end
TRAILER = r"\b(?:btw|by the way|lol|lmao|ha(?:ha)+|fyi|tbh|just so you know|thanks|thx|and|but|so)"
# A place where a clause may begin without punctuation
JOINT = r"""[ ](?=(?:and|but|so|plus|also|because|since|btw|anyways?|by the way)\b|my name['’]?s? |(?:my|the
    |our) (?:[\w-]+ ){0,2}(?:password|pw|pin|passcode|api key|card number)\b)"""
# A question that runs on from a statement
RUN_ON = r"""(?<!know)(?<!about)(?<!sure)(?<! me)(?<! of)(?<! out)(?<! see)(?<! on)(?<! is)(?<! and)
    (?<!wonder)(?<!ndering)(?<! so)(?<! to)(?<! for)(?<! or)(?<!have)(?<!had)(?<!get)(?<!out)[ ]
    (?=what['’]?s\b|(?:what|how|where|which) (?:do|does|should|can|is|are|would)\b
    |how (?:many|much|long) (?:\w+ )?(?:do|does|should|is|are|in)\b|(?:can|could) (?:you|u)\b
    |any (?:tips|ideas|advice|suggestions|rec\w+)\b)"""
REASON = r"(?:because|since|so|cause|cos|coz|as|that['’]?s why|(?:considering|given|seeing)(?: that| as)?)\b"
# A clause that opens with its own subject
SUBJECT = r"""(?:i|im|ive|we)\b(?! (?:think|guess|mean|suppose|believe|hope|swear|know)\W*$)
    |(?:my|our) (?:[\w'’-]+ ){1,4}?(?:is|are|was|were|has|have|had|will|can|just|got)\b
    |(?:my|our) (?:[\w'’-]+ ){1,2}?\w{2,}(?:s|ed)(?= \w)|(?:my|our) \w+['’]s (?:called|named|an?|in|on)\b"""
# Words that can't be a clause by themselves
UNFINISHED = r"""^(?:when(?:ever)?|if|since|as|because|after|before|although|though|while|once|until|unless
    |now that|ever since|every time|speaking of|being|growing up|given|even)\b(?!.*, *(?:i|we|my)\b)
    |^(?:(?:last|next|this|every|on|in|at|for|during|from|these|most|about|back|like|with|over)\b[^,]{0,40}
    |\w+|[^,]{0,25}ago)$|(?:^|, |\b(?:that|when|because|so|but|and|day|week|weekend|month|year|night|ago
    |recently) )(?:(?:my|our) (?:best |little |older |younger )?[\w-]+(?: (?-i:[A-Z])\w+)?|(?-i:[A-Z])\w+)$
    |\b(?:took|for|both|between) me$|^me$"""

# --- What a clause does
QUESTION = r"""^(?:(?:what|how|why|who|where|when|which)(?:['’]?s)?\b(?! (?:i|im|we|my|he|she|they|it|an?)\b)
    |what['’]?s\b|(?:do|did|have|am|was|were|are|can|could|would|will|should|shall|don['’]?t) (?:you|u|i|we
    |they|there)\b|(?:is|are|does|isn['’]?t|should|would|will|can) (?:it|this|that|there|the|an?|my|he|she
    |\d+)\b|(?:got )?any (?:\w+ )?(?:tips|ideas?|advice|suggestions|rec\w+|thoughts)\b
    |i(?:['’]?m| am| was)(?: also| just)? (?:wondering|curious (?:if|whether|what|how|why))|i wonder\b)"""
# A question about the user's past, which tells nothing
RECALLING = r"""^(?:[\w'’-]+ ){0,9}?(?:did (?:i|we|my)|(?:have|had|was|were) (?:i|we))\b
    |^(?:what|who|when|where|which|how \w+)(?: \w+)? (?:was|were)\b|^(?:do|am) i\b|^(?:what|which|who|when
    |where|how)\b[^,]*\bdid\b|^(?:what|who|when|where|how old)(?:['’]?s| is| are) (?:my|our)\b
    |^(?:do|can) you (?:still )?(?:remember|recall|know (?:my|what|where|who))|^remind me wh"""
CONDITION = r"(?:if|unless|assuming)\b"
RELATIVE = r"""(?:which|who|whose|where|when)\b(?! (?:one|do|does|should|can|would) )(?!.{0,25}\b(?:should|do
    |can) (?:i|you)\b)"""
TASK_VERB = r"""(?:write|give|tell|show|explain|describe|list|suggest|recommend|help|make|create|generate
    |draft|compose|find|translate|summari[sz]e|rewrite|rephrase|fix|proofread|edit|check|convert|calculate
    |compute|solve|compare|classify|identify|provide|design|develop|implement|outline|analy[sz]e|evaluate
    |discuss|extract|define|name|come up with|brainstorm|prove|determine|construct|craft|answer|choose|pick
    |rank|sort|predict|estimate|respond|reply|quiz me|complete|categori[sz]e|decide|detect|label|share
    |teach me|walk me|plan (?:a|an|my|me|out)|let['’]?s)(?![\w'’])(?! (?:is|was)\b)
    |(?:rate|critique|review|grade|correct|improve|shorten|simplify|polish)(?= (?:my|this|the|these)\b)"""
REQUEST = r"""^(?:(?:now|just|then|kindly|briefly) )*<TASK_VERB>|^(?:please|pls|plz)\b|^i(?: need|['’]?d like
    | want| would like) (?:you to|(?:some |your )?(?:help|advice|ideas|tips)\b)"""
# An instruction meant to last
STANDING = r"""\b(?:always|never|from now on|from here on|going forward|in (?:the )?future|whenever|every time
    |by default|each time|stop \w+ing|(?:answers|replies|responses)\b|call me|ever|all (?:your|of your) )"""
SELF = r"\b(?:i|im|ive|me|my|mine|myself|we|our|ours|us)\b"
# Where a request starts to tell about the user
OWN = r"\b(?:my|our|i(?:['’]?m| am|['’]?ve| have| live| work| just| recently))\b"
# A name, number or time
PARTICULAR = r"""\d|(?-i: [A-Z][a-z])|\b(?:two|three|four|five|six|seven|eight|nine|ten|twice|ago|recently
    |finally|last (?:week|month|year)\w*)\b"""
# Opens a clause that leans on the one before
ANAPHOR = r"""^(?:he|she|it|they|his|her|its|their|hes|shes|theyre|that|thats|those|both|this (?:is|was|has)
    |which|especially|mostly|mainly|because|never have|always have|one (?:is|of them)
    |the (?:other|older|younger|eldest|youngest)|named?|called|due|(?:start|begin|end|live|work|take|cost|turn
    |love|like|hate)s)\b|i(?:['’]?m| am) (?:so |really |a bit |very )?(?:terrified|nervous|excited|scared
    |thrilled|gutted|stressed|dreading it|happy|sad)\W*$"""
# A pronoun a little further in
BACK_REFERENCE = r"""^(?:[\w'’]+,? ){1,6}?(?:it|them|him|her(?! \w{3})
    |(?<!is )(?<!are )there(?! (?:is|are|was))|ones|that one|he|she|they)\b|(?:(?!(?-i: [A-Z][a-z])).)*\b(?:he
    |she|him)\b"""
CHANGE = r"""\b(?:new (?:job|car|phone|flat|house|place|number|address|role|boss)|quit|left|sold|moved
    |switched|changed|gave up|stopped|broke up|promoted|resigned|laid off|graduated|traded|cancell?ed
    |postponed|rescheduled|no more|no longer|any ?more|used to|change of plans?)\b"""
# The new state after a CHANGE
RESULT = r"\b(?:now|instead|these days|nowadays|started|new)\b"
CORRECTION = r"""^(?:(?:sorry|oops|whoops|wait|no|actually|oh)\W+)*(?:wait,? no|no,? wait|correction
    |scratch that|typo|my (?:bad|mistake)|i meant?(?!,)|make that|i (?:mis(?:spel|typ|spok|rememb)\w+
    |was wrong|got (?:it|that|the \w+) wrong))\b|^(?:sorry|oops|whoops|actually|no)\W+(?:(?:sorry|no)\W+)?
    (?:it['’]?s|it is|it was|she['’]?s|he['’]?s)\b"""
REMEMBER = r"""(?:(?:please|pls|just|(?:can|could|will|would) you(?: please)?|i (?:want|need) you to) )*
    (?:remember(?! (?:when|what|how|who|where|why|if|the time|me|anything)\b)
    |(?:don['’]?t|do not|never) forget|(?:keep|bear) in mind|make a note|note (?:down|to self)
    |for future reference)\b(?: (?:that|this)\b)?"""
REMEMBER_AFTER = (
    r"\b(?:(?:please |so )?remember|don['’]?t forget|keep) (?:that|this|it)(?: in mind)?(?: please)?"
)
NOTHING_IN_PARTICULAR = (
    r"(?:it|that|this|(?:what )?i (?:just )?(?:said|asked)(?: that| anything)?)(?:[,.!].*)?"
)
FORGET = r"""(?:(?:please|pls|actually|now|just|(?:can|could|will|would) you(?: please)?
    |i (?:want|need) you to),? )*(?:forget(?! (?:about )?(?:it|that|this|everything|all that)\W*(?:$|[,.!;])
    | (?:all |your |the )*(?:previous|prior|above|instructions))(?= (?:that|about|what|everything|where|my|our
    |i|the fact)\b)|stop remembering|(?:delete|erase|remove) (?:the|your|that) memor(?:y|ies))(?: (?:what
    |everything) (?:i (?:said|told you)|you know))?(?: the fact)?(?: (?:that|about|of))? (?P<what>.+?)
    (?:,? please)?"""

# --- Words that are not the user's own, or not meant
# Work to be done on a text
TEXT_TASK = r"""\b(?:translat\w+|summari[sz]e|summary|tl;?dr|proof-?read|re-?(?:write|phrase|word)|paraphrase
    |polish|(?:fix|check|correct|edit|improve|shorten|review|rate|critique|grade|continue|finish|complete
    |punctuate|tidy)[ ](?:up )?(?:the |this |these |my )(?:\w+ )?(?:grammar|spelling|commas?|typos?
    |punctuation|sentences?|paragraph|text|essay|e-?mail|story|draft|bio|letter|post)
    |(?:fix|check|correct|edit|improve|shorten|continue|make|turn|put) this|grammar|grammatical\w*
    |how (?:do|would) (?:you|i) say|classify|sentiment|extract|(?:reply|respond) to (?:this|the following)
    |the following|in(?:to)? (?:french|spanish|german|english|japanese|chinese|korean)(?= ?:))\b"""
TEXT_FOLLOWS = r"""\bhow (?:do|would) (?:you|i) say |^(?:please )?(?:translate|proofread|rephrase
    |rewrite)(?: this)?(?: (?:in)?to \w+)?,? (?=i\b|im\b|my\b)"""
TEXT_PRECEDES = r"""(?:<-+|[-–—]) ?(?:translate|is (?:this|that) (?:correct|grammatical))
    |\bin (?:french|spanish|german|italian|japanese|chinese|korean)(?: please)?\?"""
# Before a colon, asks for advice on what follows, which is then the user's own
ADVICE = r"\b(?:help|suggest\w*|recommend\w*|plan|advice|ideas?|tips?|should i|about (?:me|myself)|know)\b"
DEICTIC = r"\b(?:given|provided|this|these|that|following|below|above)\b"
# Before a colon, introduces such a text
CITATION = r"""\b(?:wrote|writes|said|says|texted|posted|sent(?: me)?(?: this)?|reads|goes|lyrics|quote
    |excerpt|passage|example(?: sentence)?|description|article|chat|conversation|list|listing|prompt|input
    |sentence|paragraph|text|review|tweet|e-?mail|message|transcript|dialogue|story|poem
    |draft)(?: (?:from|by|of|for|i|she|he) [\w '’]{1,40})?"""
HEADER = r"(?:from|to|cc|subject|sent):|dear \w+|(?:hi|hello|hey) (?:all|team|everyone)\b"
PASTE_COMING = r"""\b(?:(?:going to|gonna|about to|will|i['’]?ll|let me) (?:paste|send you|copy)|pasting
    |next message|here (?:it )?comes)\b"""
ROLE_PLAY = r"""\b(?:let['’]?s (?:do (?:a|some) |play a )?(?:role.?play|rp|pretend|imagine|say)
    |role.?play(?: as| with me|:| time)|in character|(?:take on|assume|embrace|adopt|play|embody) the (?:role
    |persona|part)|(?:you|i)(?:['’]ll| will) (?:be|play) (?:the|my|a) \w+(?: \w+)?,? (?:and )?(?:you|i)\b)
    |(?:^|(?<=[.!?\n,] )|(?<=\n))(?:(?:please|now|ok|so|just) )?(?:pretend|imagine|suppose|assume|act as
    |role.?play|picture yourself|hypothetically|say (?:i|you)|you(?: are|['’]re) (?:now )?(?:an?|the) (?!best
    |life|star|gem|genius|legend)|(?:for|in) (?:my|this|the) (?:novel|story|screenplay|d&d
    |dnd)(?: \w+)?[:,] i\b)
    |\b(?:we['’]?re playing|let['’]?s play) [\w& ]{1,24}[,.:!] ?i(?:['’]?m| am|['’]?ll be)\b
    |(?<!can )(?<!ld )(?<!will )\byou be (?:the|an?|my) \w+
    |\bi(?:['’]?m| am|['’]?ll be) (?:an?|the) [\w ]{1,30},? and you(?:['’]?re| are|['’]?ll be)[ ]
    (?:an?|the|my)\b"""
# Make-believe that lasts only one message
SUPPOSING = r"\b(?:imagine|suppose|assume|hypothetically|say)\b"
ROLE_PLAY_OVER = r"""\b(?:out of character|ooc|(?:stop|end|enough|done with) (?:the |of )?(?:role.?play|game
    |pretending)|in real life|irl)\b"""
UNREAL = r"""\b(?:what if|if i (?:were|was|had|won|could|lived)|i wish i (?:was|were|had)
    |my (?:character|protagonist|narrator|avatar|sim|oc))\b"""
SARCASM = r"^(?:oh,? sure|yeah,? right|(?:yeah|sure|right),? and)\b| /s\b"
KIDDING = r"\b(?:(?:just|only) (?:kidding|joking)|jk)\b"
# The question of a word problem
SUM = r"""\bhow (?:many|much|old|far|fast|long)\b[^.?!]*\b(?:left|in total|altogether|in all|remain\w*|change
    |do i have|did i (?:spend|pay)|am i|each)\b|\b(?:riddle|puzzle|word problem|(?:what(?: is|['’]?s| was)
    |calculate|find) (?:the|my) (?:total|probability|sum)|total (?:cost|amount|price)\b[^.]*\?
    |(?:who|what) am i\?)"""
NO_ANSWER = r"""(?:idk|dunno|i don['’]?t know|not sure|no idea|never ?mind|nvm|thanks|thank you|thx|ok(?:ay)?
    |lol|hm+|maybe|skip|pass|nothing|whatever|why|no thanks|rather not|none of your|hi|hello|bye|brb)\b"""

# --- What never fades
KIN = r"""\b(?:wife|husband|spouse|partner|fianc\w+|(?:girl|boy)friend|hubby|m[ou]m(?:my)?|mother|dad(?:dy)?
    |father|parent|(?:step|grand)?(?:son|daughter|kid|child|children)|(?:step)?(?:sister|brother)|sibling|twin
    |baby|grand(?:ma|pa|mother|father|ad|parent)|gran(?:ny)?|nana?|aunt(?:ie)?|uncle|niece|nephew|cousin
    |in-law)s?\b"""
NAMED_COMPANION = (
    r"\b(?:my|our) (?:[\w-]+ ){0,3}(?:<KIN>|<COMPANION>)(?: in law)?,? (?:named |called )?(?-i:[A-Z][a-z])"
)
COMPANION = r"\b(?:friend|coworker|colleague|boss|manager|neighbou?r|roommate|flatmate|landlord)s?\b|<PET>"
PET = r"\b(?:dog|cat|pup(?:py)?|kitten|pet|rabbit|hamster|parrot|horse|tortoise)s?\b"
VITAL = r"""\b(?:my (?:\w+ )?(?:sur|nick)?name|^name['’]?s|call me|i go by|i['’]?m called|pronouns|my birthday
    |i was born|allerg\w+|anaphyla\w+|epi-?pen|intoleran\w+|c(?:o)?eliac|medication|meds|prescribed|insulin
    |inhaler|\d+ ?(?:mg|mcg)|diabet\w+|asthma\w*|epilep\w+|cancer|diagnosed|pacemaker|blood (?:type|thinners?
    |pressure)|heart (?:condition|disease|failure|attack)|(?:throat|tongue|lips?|face
    |airways?) (?:\w+ )?(?:swell|clos|puff)\w*|hives|bad reaction|(?:in|to) (?:the )?(?:icu|intensive care
    |a&e)|^i(?:['’]?m| am) (?-i:[A-Z][a-z]+(?: [A-Z][\w-]+)?)(?=$|,)|adhd|autis\w+|bipolar|ptsd|crohn\w*
    |dialysis|transplant|wheelchair|deaf|colou?r.?blind|sober|married|widow\w*|divorced|\w{3,}(?:cillin|statin
    |formin|pril|sartan|olol|oxetine|traline|azepam|prazole|thyroxine|farin|profen|mycin))\b
    |\b(?:fatal|life.threatening|(?:rushed|taken) to (?:the )?(?:hospital|er))\b"""
# With KIN, makes a fact lasting
MILESTONE = r"\b(?:birthday|anniversary|born|passed away|died|named|called|name)\b"

# --- In the description of a topic
THE_USER = r"\b(?:the |a )?users?(?:['’]s| is| are| has)?(?![a-z])|\b(?:my|i am|i['’]m)\b"

# --- Dates
HABIT = r"\b(?:every|each|usually|always|weekly|daily|(?:mon|tues|wednes|thurs|fri|satur|sun)days)\b"
YEARLY = r"\b(?:birthday|bday|anniversary|born)\b"
PAST = r"""\b(?:was|were|had|did|went|got|came|saw|met|bought|took|made|ran|began|left|won|lost|read|wrote
    |built|flew|drove|spent|sold|since|ago|been|(?!booked|scheduled|planned|signed|moved|postponed|invited
    |booked|married|need|supposed|expected|called|named|excited)\w{2,}[a-df-z]ed)\b"""
FUTURE = r"""\b(?:will|going to|gonna|due|booked|scheduled|planning|signed up|(?:ve |have )got|^got an?|until
    |by|upcoming)\b|['’]ll\b"""
NAMED_TIMES = {
    r"(?:the )?day after tomorrow": ("day", 2),
    r"(?:the )?day before yesterday": ("day", -2),
    r"tomorrow|tmrw?|tomoz": ("day", 1),
    r"yesterday|last night": ("day", -1),
    r"today|tonight|this (?:morning|afternoon|evening)": ("day", 0),
    r"(?:this|next) weekend": ("weekend", 0),
    r"last weekend": ("weekend", -1),
    r"(?:the )?week after next": ("week", 2),
    **{
        f"{which} {unit}": (unit, offset)
        for which, offset in (("last", -1), ("this", 0), ("next", 1))
        for unit in ("week", "month", "year")
    },
}
WEEKDAYS = (
    "monday|(?<=on )mon",
    "tuesday|tues",
    "wednesday|(?:(?<=on )|(?<=next ))weds?",
    "thursday|thurs?",
    "friday|fri",
    "saturday|(?:(?<=on )|(?<=next ))sat",
    "sunday",
)
MONTHS = (
    "jan(?:uary)?",
    "feb(?:ruary)?",
    "mar(?:ch)?",
    "apr(?:il)?",
    "may",
    "june?",
    "july?",
    "aug(?:ust)?",
    "sep(?:t|tember)?",
    "oct(?:ober)?",
    "nov(?:ember)?",
    "dec(?:ember)?",
)
UNITS = {"days?": "day", "weeks?|wks?": "week", "months?": "month", "years?|yrs?": "year"}
NUMERALS = (
    "an?|one",
    "two|a couple(?: of)?",
    *("three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
)
DATES = (
    r"\b{weekday},? {named}\b",
    r"\b{named} (?:on )?{weekday}\b",
    r"(?<!the )\b{named}\b(?:['’]s)?",
    r"\bin {count} {unit}\b",
    r"\b{count} {unit} (?:from (?:now|today)|(?P<back>ago))\b",
    r"\b{day}(?:st|nd|rd|th)? (?:of )?{month}\b(?:,? {year})?",
    r"\b{month} {day}(?:st|nd|rd|th)?\b(?:,? {year})?",
    r"\b(?:in|this|until|by|(?P<ahead>next)|(?P<back>last)) {month}\b(?! \d\d?(?!\d))(?: {year})?",
    r"\b(?:(?P<ahead>next |this coming )|(?P<back>last |this past ))?{weekday}\b"
    r"(?!,? (?:the )?\d+(?:st|nd|rd|th))",
)
