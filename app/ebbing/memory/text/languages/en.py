"""English."""

STOP_WORDS = """a about after again all also am an and any anything anyone are arent as at be because
been before being both but by can cant could did didnt do does doesnt doing done dont each either else
even ever for from get gets getting got had has hasnt have havent having he her here hers herself hes him
himself his how hows i id if im in into is isnt it its itself ive just let me mine more most much my
myself no nor not now of off on once only or other our ours out over own please pls really s shall she
shes should so some something such t than that thats the their theirs them then there theres these they
theyre this those though through to too u up us very was wasnt we were weve what whats when whens where
wheres whether which while who whom whos whose why with would yet you youre your yours yourself youve btw
actually go goes going went gone nd rd th"""
BASE_FORMS = """ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break
broken:break brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose
drank:drink drew:draw drawn:draw driven:drive drove:drive favorite:favourite favorites:favourite
color:colour colors:colour fed:feed feet:foot fell:fall felt:feel flew:fly flown:fly found:find gave:give
given:give grew:grow grown:grow heard:hear held:hold kept:keep knives:knife led:lead lent:lend lost:lose
made:make men:man met:meet mice:mouse paid:pay ran:run ridden:ride rode:ride sang:sing sung:sing saw:see
seen:see sent:send shot:shoot slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal
stolen:steal swam:swim taken:take took:take taught:teach teeth:tooth threw:throw wives:wife woke:wake
women:woman won:win wore:wear worn:wear written:write wrote:write learnt:learn went:go gone:go got:get
neighbor:neighbour neighbors:neighbour theater:theatre"""
REPORTING = """user person assistant today day said says mentioned told talked spoke discussed shared
asked asking wanted wondered noted described explained reported stated expressed seems seemed appears
sounded talk discuss chat conversation say tell feels felt feeling mood also currently recently overall
named called information advice help question"""
IMPRESSIONS = """happy glad cheerful joyful excited enthusiastic proud pleased grateful hopeful optimistic
calm relaxed content relieved sad down lonely grieving upset angry annoyed frustrated disappointed worried
anxious nervous afraid stressed overwhelmed tired exhausted bored curious caring kind friendly sociable
creative practical organised organized ambitious determined active adventurous thoughtful patient careful
independent humorous positive negative interested enjoys likes loves values passionate"""
NEGATION = r"\b(?:not|no|never|cannot|without|dont|cant|doesnt|didnt|isnt|wont)\b|n['’]t\b"
CLAUSE_BREAK = r"[,;]\s|\s(?:and|but|while|because)\s"
JOINER = r"(?<!\S)(?:and|but|because|also|btw|anyway)(?![\w-])"
REFERS_BACK = r"(?:he|she|it|they)(?:['’]?s)?\b|(?:his|her|their)\b"
PRONOUN = r"\b(?:he|she|him|her|his)\b"
ARTICLE = r"\b(?:an?|the)"
ALL_ABOUT = r"(?:everything|anything|all)(?: [a-z]+){0,3}? about "
FOLLOW_UP = rf"^(?:and|what about|how about)\b|^(?!.*\b(?:my|our)\b).*(?:{PRONOUN}|\b(?:they|their|its?)\b)"

# Dates
HABIT = r"""\b(?:every|each|usually|always|weekly|daily|<DAY_NAME>s
    |<NAMED_DAY> is (?:on )?<DAY_NAME>(?! (?:this|next|the)\b)
    |(?<!this )(?<!next )<DAY_NAME> is <NAMED_DAY>)\b"""
DAY_NAME = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
# "Bin day" and "quiz night" come round each week, but "moving day" and "my first day" don't.
NAMED_DAY = r"""payday|day off|(?!(?:first|last|final|big|next|moving|move|wedding|opening|closing|launch
    |election|polling|exam|results|graduation|christmas|boxing|stag|hen|prom|open|sports
    |the|that|what|which|my|our)\b)(?<!['’])[a-z]{2,20} (?:day|night)"""
YEARLY = r"\b(?:birthday|bday|anniversary|born)\b"
# A plan around a birthday, which is not the birthday itself.
ONE_OFF = r"""\b(?:party|dinner|lunch|drinks|presents?|gifts?|cake|card|trip|due|remind me\b.{0,40}\bto
    |for (?:[\w'’]{1,20} ){1,3}<YEARLY>)\b"""
REMINDER = r"""(?:^|(?<=, ))(?:(?:please|pls|can you|could you|also|and) ){0,2}remind me
    (?= (?:(?!wh|how)\S{1,20} ){0,6}to | (?:that|about) (?!.{0,80}\b(?:we|you|was|were)\b))
    (?: to| that| about)? """
# What only leads up to a date, and so is left out of a line of the agenda.
BEFORE_DATE = r"(?:\b(?:is|are|was|it['’]?s) )?(?:\b(?:on|in|for|this) )?(?:\bthe )?$"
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
    r"(?:the )?week after next": ("week", 2),
    **{
        f"{which} {unit}": (unit, offset)
        for which, offset in (("last", -1), ("this", 0), ("next", 1))
        for unit in ("weekend", "week", "month", "year")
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
    r"\b(?:{weekday},? (?:the )?)?{day}(?:st|nd|rd|th)? (?:of )?{month}\b(?:,? {year})?",
    r"\b(?:{weekday},? )?{month} {day}(?:st|nd|rd|th)?\b(?:,? {year})?",
    r"\b(?:from (?:the )?)?{day}(?:st|nd|rd|th)?(?: ?[-–] ?| (?:to|until) (?:the )?)"
    r"{last_day}(?:st|nd|rd|th)? (?:of )?{month}\b(?:,? {year})?",
    r"\b(?:from )?{month} {day}(?:st|nd|rd|th)?(?:[-–]| (?:to|until) )"
    r"{last_day}(?:st|nd|rd|th)?\b(?! ?[ap]m\b)(?:,? {year})?",
    r"\b(?:in|this|until|by|during|of|(?P<ahead>next)|(?P<back>last)) {month}\b"
    r"(?! \d\d?(?!\d))(?:,? {year})?",
    r"\b{month},? {year}\b",
    r"\bthe {day}(?:st|nd|rd|th) (?:of )?(?=(?:this|next|last) month){named}\b",
    # Before a noun it is no date: "on the 5th floor".
    r"\b(?:(?:(?<=on )|(?<=by )|(?<=for )|(?<=until ))the|{weekday},?(?: the)?)"
    r" {day}(?:st|nd|rd|th)"
    r"(?= ?[.,;:!?()]|$| (?:to|at|and|but|so|for|in|with|from|about|that|i|we|my)\b)",
    r"\b(?:in|during) {year}\b(?!-)",
    r"\b(?:(?P<ahead>next |this coming )|(?P<back>last |this past ))?{weekday}\b"
    r"(?!,? (?:the )?\d+(?:st|nd|rd|th))",
)

# Care and treatment, which the reader files under plans and events
MEDICAL = r"""\b(?:surgery|operation|transplant|(?:hip|knee) replacement|hospital|clinic|doctor|gp
    |dentist|midwife|physio|chemo|[a-z]{0,12}therap(?:y|ist)|counsell?(?:ing|or)|psychiatrist
    |[a-z]{2,12}(?:oscopy|ectomy)|biopsy|mri|x-?ray|ultrasound|blood tests?
    |diagnos[a-z]{1,3}|prescription|sick|sober|rehab)\b"""

# Secrets
PASSWORD = r"""(?<![a-z])(?:[a-z]{0,12}pa?s{1,2} ?w[a-z]{0,3}d|pass ?phrase|pwd?|p/w|pword|passo?w?rd|psk
    |pass(?= ?[:=])|(?:my|the|new|old|wi-?fi|admin|root) pass|wi-?fi (?:key|code)|log-?in|credential
    |cred|(?:seed|recovery|secret|wallet|backup|memorable|safe) (?:phrase|word)|mnemonic
    |(?:security|secret) (?:q|question|answer))s?(?![a-z])"""
KEY = r"""(?<![a-z])(?:(?:api|access|secret|private|licen[cs]e|product|ssh|auth|recovery|encryption|signing)
    [ _-]?(?:key|token)|(?:client|app)[ _-]?secret|bearer|(?:backup|recovery)[ _-]?code)s?(?![a-z])"""
# A bare "pin code" of six digits is mostly an Indian postcode.
POSTAL_PIN = r"(?:(?<![a-z] )|(?<=my )|(?<=our ))pin ?code\W{1,3}(?:is )?[1-9]\d{5}\b"
PIN = r"""(?<![a-z])(?!<POSTAL_PIN>)(?:pin(?: ?code)?|pass ?code|cv[vc]2?|otp|2fa|combination|keypad
    |padlock|unlock(?:ed)?
    |(?:door|gate|alarm|safe|garage|lock|entry|access|security|verification) (?:code|combo))s?(?![a-z])"""
GUARD = r"""(?<![a-z])(?:code|key|token|secret|seed|pass|sshpass|combo|[a-z]{0,5}lock|alarm|disarm|safe\b
    |door|gate|wi-?fi|router|admin|user|acc(?:oun)?t|auth|(?:sign|log)(?:ged|ed|s)?[ -]?in|digit|sms
    |opens? (?:it )?with)"""
CARD = r"\b(?:card|visa|mastercard|amex|cc|debit|credit)\b"
