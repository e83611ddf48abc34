"""English. Normalised text has no apostrophes and no `'s`: "what's" is "what", "I'm" is "im"."""

import re

from ebbing.memory.ranking.cues.language import Language

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve"
_MONTH = rf"({_MONTHS.replace(' ', '|')}|jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)"
_WEEKDAY = f"({_WEEKDAYS.replace(' ', '|')})"
_COUNT = rf"(\d{{1,4}}|a|couple|{_COUNTS.replace(' ', '|')})"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_IRREGULAR = """
    ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring
    built:build came:come caught:catch children:child chose:choose chosen:choose drank:drink drew:draw
    drawn:draw driven:drive drove:drive favorite:favourite favorites:favourite color:colour colors:colour
    fed:feed feet:foot fell:fall felt:feel flew:fly flown:fly found:find gave:give given:give grew:grow
    grown:grow heard:hear held:hold kept:keep knives:knife led:lead lent:lend lost:lose made:make men:man
    met:meet mice:mouse paid:pay ran:run ridden:ride rode:ride sang:sing sung:sing saw:see seen:see sent:send
    shot:shoot slept:sleep sold:sell spent:spend spoke:speak spoken:speak stole:steal stolen:steal swam:swim
    taken:take took:take taught:teach teeth:tooth threw:throw wives:wife woke:wake women:woman won:win
    wore:wear worn:wear written:write wrote:write learnt:learn went:go gone:go got:get neighbor:neighbour
    neighbors:neighbour theater:theatre
"""

LANGUAGE = Language(
    script=re.compile("[a-z]"),
    signals={
        "question": r"""\?|\b(remind\ me|do\ you\ (remember|know|recall)|tell\ me|i\ (forgot|forget|cant\ remember))\b
            |(^|[,.;]\ |\b(so|and|but|hey|ok|btw|wait|again)\ )
             (whats?|whens?|wheres?|whos?|whom|whose|which|why|hows?|(do|did|does|am|is|are|was|were|have|has|
              can|could|will|would)\ (i|we|you|my|our|the|there|it|he|she))\b""",
        "statement": r"\b(i|im|ive|we|you|it|its|that|this|is|are|was|were)\b",
        "request": r"""\b(recommend\w*|suggest\w*|advi[cs]e|ideas?|tips?|recipes?|help\ me|any\ good|safe|
              (should|shall|can|could|may)\ (i|we)|(i|we)\ (should|could|can)|how\ (do|would)\ (i|we)|how\ to|
              (what|where|which)\ \w*\ ?to|anything\ (to|i)|something\ (to|for|i)|looking\ for|
              (i|we)\ (need|want)\ (a|an|some|to)|thinking\ (of|about)|(ok|okay|good|suitable)\ (for|to|if)|
              would\ i|for\ (me|us|dinner|lunch|breakfast)|near\ (me|here)|nearby|weather)\b
            |(^|[,.;]\ |\b(please|pls|you)\ )
             (write|draft|plan|make|give|find|pick|choose|sign|book|order|create|compose|prepare|put|fill|
              design|build|address|add|draw|come\ up|introduce|help)\b""",
        "mine": r"\b(i|im|ive|id|my|mine|myself|we|weve|our|ours|(about|of|call|remind|with|to|owes?)\ me)\b",
        "world": r"""\b(explain|define|definition|meaning\ of|translate|capital\ of|history\ of|difference\ between|
              in\ the\ world|on\ earth|invent\w*|discover\w*|population|average|typical\w*|calculate|
              whats?\ (is\ |are\ )?an?|(do|does|can|is|are)\ an?|who\ (wrote|painted|won|directed|composed))\b""",
        "past": r"""\b((we|i|you)\ (\w+\ )?(talk(ed)?|chat(ted)?|spoke|discussed)\ (about|yesterday|last|earlier)|
              (we|i|you)\ (\w+\ )?(discussed|were\ (talking|discussing|chatting))|
              (did|have|had)\ (we|i|you)\ (\w+\ )?(talk|chat|speak|discuss|say|said|tell|told|mention|ask|
                recommend|suggest)\w*|
              you\ (\w+\ )?(told|said|mentioned|recommended|suggested|gave|wrote|explained|showed)|
              i\ (\w+\ )?(told\ you|mentioned|asked\ you)|remember\ (when|what\ (i|we|you))|
              (our|last|previous|earlier)\ (conversation|chat|discussion)s?)\b""",
        "upcoming": r"""\b(upcoming|coming(\ up)?|next|tomorrow|tonight|soon|ahead|planned|scheduled|
              (any|my|our)\ plans|on\ my\ (calendar|schedule|agenda)|(am\ i|are\ we)\ (doing|going)|
              (will\ (i|we))|(do\ (i|we)\ have|have\ (i|we)\ got)\ .*(on|today|this|appointments?))\b""",
        "everything": r"""\b((know|remember|learned|learnt|stored|saved|recall|have)\ (about|on|of)\ me|
              (tell\ me|everything|facts)\ about\ (me|myself)|who\ am\ i|describe\ me|do\ you\ (know|remember)\ me|
              what\ do\ you\ remember|told\ you\ about\ (me|myself))(\ so\ far)?\W*$""",
        "follow_up": r"""^(and|also|what\ about|how\ about)\b
            |^(?!.*\b(my|our)\b).*\b(he|she|hes|shes|him|her|his|they|them|their|its?|that\ one)\b.*\?
            |^(what|when|where|who|how)s?\b(?!.*\b(my|our)\b).*\b(he|she|him|her|his|they|their|its?)\b""",
    },
    dates={
        r"\bday before yesterday": "days=-2",
        r"\bday after tomorrow": "days=2",
        r"\b(?:yesterday|last night)\b": "days=-1",
        r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b": "days=0",
        r"\btomorrow\b": "days=1",
        rf"\b{_COUNT} (?:of )?(day|week|month|year)s? ago": r"\2s=-\1",
        rf"\bin {_COUNT} (day|week|month)s\b": r"\2s=\1",
        rf"\b{_DAY} (?:of )?{_MONTH}\b": r"day=\1 month=\2",
        rf"\b{_MONTH} (?:the )?{_DAY}\b": r"month=\1 day=\2",
        rf"\b{_MONTH},? (?:of )?(\d{{4}})\b": r"month=\1 year=\2",
        rf"\b(last|next) {_MONTH}\b": r"way=\1 month=\2",
        rf"\b(?:in|of|during|this|since|early|late|mid)[ -]{_MONTH}\b": r"month=\1",
        r"(?:\b(?:in|of|during) |,\s*|  )((?:19|20)\d\d)\b": r"year=\1",
        r"\b(last|next) weekend\b": r"weeks=\1 weekend=1",
        r"\bthis weekend\b": "weeks=0 weekend=1",
        r"\b(last|this|next) (week|month|year)\b": r"\2s=\1",
        rf"\b(last|next) {_WEEKDAY}\b": r"way=\1 weekday=\2",
        rf"(?<!every )\b{_WEEKDAY}\b": r"weekday=\1",
    },
    numbers={"a": 1, "couple": 2, "last": -1, "this": 0, "next": 1}
    | {word: number for number, word in enumerate(_COUNTS.split())}
    | {word: number for number, word in enumerate(_WEEKDAYS.split())}
    | {word[:end]: number for number, word in enumerate(_MONTHS.split(), 1) for end in (3, None)},
    base_forms=dict(pair.split(":") for pair in _IRREGULAR.split()),
    stop_words="""
        a about after again all also am an and any anything anyone are arent as at be because been before being
        both but by can cant could did didnt do does doesnt doing done dont each either else even ever for from
        get gets getting got had has hasnt have havent having he her here hers herself hes him himself his how
        hows i id if im in into is isnt it its itself ive just let me mine more most much my myself no nor not
        now of off on once only or other our ours out over own please pls really s shall she shes should so some
        something such t than that thats the their theirs them then there theres these they theyre this those
        though through to too u up us very was wasnt we were weve what whats when whens where wheres whether
        which while who whom whos whose why with would yet you youre your yours yourself youve btw actually
        go goes going went gone nd rd th
    """,
    lexicon="""
me: i im ive we
chatter: hi hello hey thanks thank_you ok okay good_morning good_night how_are_you bye remind tell know remember
name: name called named
like: like love favourite
dog: dog puppy | beagle
cat: cat kitten
allergy: allergy allergic
meal: dinner lunch recipe cook
diet: diet | vegetarian vegan
""",
)
