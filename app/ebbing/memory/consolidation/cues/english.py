"""English cues. Contractions are spelled out before these are looked for."""

from ebbing.memory.consolidation.cues.language import Language

ADVERB = "(|now|currently|still|actually|just|mostly|usually)"
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = "january february march april june july august september october november december"
MONTH = f"({MONTHS.replace(' ', '|')}|jan|feb|mar|apr|jun|jul|aug|sep|sept|oct|nov|dec)"
NUMERALS = "zero one two three four five six seven eight nine ten eleven twelve"
TRADE = """(nurse|teacher|engineer|developer|programmer|designer|accountant|lawyer|doctor|chef|barista|waiter
    |waitress|student|manager|analyst|scientist|researcher|professor|consultant|architect|pharmacist|editor
    |electrician|plumber|carpenter|mechanic|driver|paramedic|librarian|journalist|cashier|receptionist
    |director|intern|midwife|translator|firefighter|pilot|vet|dentist|baker|salesman|recruiter|florist|welder
    |plasterer|builder|bartender|cook|cleaner|nanny|carer|physio|physiotherapist|psychologist|surgeon|lecturer
    |writer|copywriter|illustrator|photographer|realtor|agent|assistant|secretary|technician|officer|clerk
    |auditor|banker|solicitor|paralegal|farmer|gardener|hairdresser|barber|courier|soldier|social worker|dev
    |tester|marketer|buyer|planner|administrator|coordinator|specialist|founder|freelancer)"""
TONGUE = """(english|french|german|spanish|italian|portuguese|japanese|korean|chinese|mandarin|russian|arabic
    |dutch|swedish|greek|turkish|polish|hindi)"""
FAITH = "(catholic|christian|muslim|jewish|buddhist|hindu|atheist|agnostic)"

PEOPLE = {
    "mother": "mother|mom|mum|mama|mommy|mummy",
    "father": "father|dad|papa|daddy",
    "parent": "parent(|s)|my folks",
    "sister": "sister(|s)|sis",
    "brother": "brother(|s)|bro",
    "son": "son(|s)|my boy",
    "daughter": "daughter(|s)|my girl",
    "child": "child|children|kid(|s)|baby|toddler|twins",
    "grandmother": "grand(mother|ma)|gran|granny|nan|nana",
    "grandfather": "grand(father|pa|dad|ad)",
    "grandchild": "grand(son|daughter|child|children|kids)",
    "aunt": "aunt|auntie",
    "uncle": "uncle",
    "cousin": "cousin(|s)",
    "niece": "niece|nephew",
    "in-law": "(mother|father|sister|brother|son|daughter) in law|in laws",
    "partner": "wife|husband|hubby|spouse|partner|(girl|boy)friend|gf|bf|fianc(e|ee|é|ée)",
    "ex": "ex|ex (wife|husband|girlfriend|boyfriend)",
    "friend": "friend(|s)|buddy|mate|pal",
    "colleague": "colleague(|s)|coworker(|s)|co worker|teammate|classmate|business partner|client",
    "neighbour": "neighbo(r|ur)(|s)",
    "roommate": "(room|flat|house)mate",
    "dog": "dog(|s)|puppy|pup",
    "cat": "cat(|s)|kitten|kitty",
    **{pet: f"{pet}(|s)" for pet in ("rabbit", "hamster", "parrot", "goldfish", "horse", "turtle")},
    "boss": "line manager|boss|manager|supervisor|team lead",
    "doctor": "doctor|gp|physician|doc",
    "dentist": "dentist",
    "therapist": "therapist|counsel(or|lor)|psychiatrist",
    "teacher": "teacher|tutor|instructor|coach|trainer|advis(o|e)r",
    "landlord": "landl(ord|ady)",
}

NOUNS = {
    "home": "home|house|flat|apartment|condo|(my|our|new|a) place",
    "address": "address",
    "email": "email|e mail|(email|e mail) address",
    "job": "job|work(|s|ing|place)|employer|company|firm|gig",
    "role": "role|title|job title|position|occupation|profession",
    "school": "school|uni|university|college|kindergarten|nursery|daycare|preschool",
    "major": "major|degree",
    "car": "car|vehicle|truck|daily driver",
    "bike": "bike|bicycle",
    "scooter": "scooter|vespa|moped|motorbike|motorcycle",
    "phone": "phone|mobile|cell|cellphone|smartphone|cell phone",
    "telephone": "(phone|mobile|cell|contact|my|my new|, new) number",
    "computer": "laptop|computer|pc",
    "name": "name(|d)|called|first name",
    "surname": "surname|(last|family) name",
    "nickname": "nickname",
    "favourite": "favo(u|)rite|fav|fave|go to (|*) (order|drink)|the best * for me|like * (best|most)",
    "like": "like(|s)|love(|s)|enjoy(|s)|adore(|s)|(am|really) into|fan of|prefer(|s)",
    "dislike": "hate(|s)|dislike(|s)|can not stand|detest|sick of",
    "allergy": "allerg(y|ic|ies)|intoleran(t|ce)",
    "colour": "colo(u|)r",
    "food": "food|dish|meal",
    "film": "film|movie",
    "rent": "rent",
    "yours": "(your|ur) > name",
    "coffee": "coffee(|s)",
    "student": "student|graduated",
    "learn": "learn(|s|ing)|stud(y|ies|ying)|speak(|s)|play(|s|ing)",
    "username": "username|user name|handle|gamertag",
    "timezone": "time zone|timezone",
    "sport": "sport(|s)",
    "swim": "swim(|s|ming)",
    "volunteer": "volunteer(|s|ing)",
    **{noun: noun for noun in ("tea", "meat", "piano", "guitar", "tennis", "golf", "yoga")},
    "salary": "salary|wage(|s)|income|(a|pay) (raise|rise)",
    "weight": "weight",
    "birthday": "birthday|bday",
    "appointment": "appointment|appt|booking|reservation|check up|checkup",
    "meeting": "meeting",
    "deadline": "deadline|due",
    "dose": "dos(e|age)",
    "record": "record|personal best|pb|high score|best time",
    "commute": "commute(|s)",
    "smoke": "smok(e|es|er|ing)|cigarette(|s)",
    "alcohol": "alcohol|booze|teetotal|sober|drink(|ing) > (,|again|anymore)",
    "run": "run(|s|ning|ner)|jog(|s|ging)",
    "reply": "(reply|replies|answer|answers|respond|response|responses)",
    **{noun: noun for noun in ("bank", "gym", "office", "team", "diet", "hair", "age", "editor", "browser")},
}

STATES = {
    "home": f"""(live|lives|living) {ADVERB} (in|at)|(live|lives|living) on * (street|road|avenue|lane|floor)
        |(have|has) (lived|been living) in|(rent|renting) a * in|am a * resident|(based|settled|settling) in
        |reside(|s) in|(moved|relocated|emigrated|moving) (|back|house|out|up|down|here) (to|into)|moved house
        |(i|we|have|just|,) (moved|relocated) > ,|(am|are) in a (|*) (house|flat|apartment) in|moved from * to
        |moved in with|(home|house|flat|apartment|place) is {ADVERB} (in|on|at)|new (flat|apartment|place) in
        |new (house|home) in|home is|call * home|(the|our|my) move to""",
    "household": """moved (into a|out)|(live|lives|living) (with|alone|on my own|by myself)
        |moved (|back) in (with|together)|share a (flat|house|apartment) with""",
    "job": f"""(work|works|working) {ADVERB} (at|for)|(work|works|working) as * (at|for)|employed (at|by)
        |(job|position|role|gig) (at|with)|(got|have|started|landed|found|,) (|a) new (job|gig)
        |(changed|switched) (jobs|companies)|(started|starting) (at|work at)|(have|has) worked (at|for)
        |hired (by|at)|first (day|week) at|(am|is) (a|an) (|*) {TRADE} at|unemployed|laid off
        |(got|was|been) (fired|sacked)|made redundant|between jobs|retired|self employed|joined * as
        |(i|have|just|,) joined * (inc|ltd|labs|corp|company|firm|startup)|(went|gone|am) freelance
        |out of work|lost my job""",
    "role": f"""(am|is|became) (|now) (a|an|the) (|*) {TRADE}|(am|is) (a|an) (|*) {TRADE} at
        |(work|works|working|job) {ADVERB} as|promoted|retrained as|(changed|switched) careers
        |made me (a|head|lead)|(work|works|am) in (marketing|sales|finance|tech|retail|hr)
        |by (trade|profession)|retired|unemployed""",
    "team": "(am|is|work) (on|in) the * (team|department)|(moved|transferred) to * (team|department)",
    "boss": "report(|s|ing) (|now) to",
    "school": """(freshman|sophomore|junior|senior|undergrad) at|(study|studies|studying|student|enrolled) at
        |attends|(transferred|transferring) to
        |(go|goes|going) to * (school|university|college|primary|elementary|high|academy|nursery)|graduated
        |(changed|switched) schools|started at * (school|primary|academy|college|university)""",
    "major": "major(|s|ing) in|(changed|switched) (|my) major(|s)",
    "grade": """in (#|first|second|third|fourth|fifth|sixth) (|st|nd|rd|th) grade|in (year|grade) #
        |(started|starts) * grade|freshman|sophomore|(first|second|third|final) year (student|of|now|at)""",
    "car": f"""(i|we) {ADVERB} drive (a|an)|drives (a|an)|driving (a|an)|, drive (a|an)
        |(got|bought|,) (|a) new car > ,""",
    "phone": "(got|bought|,) (|a) new phone > ,",
    "telephone": "(reach|call|text) me (on|at) #",
    "email": "(email|reach) me at * @",
    "computer": "(got|bought|,) (|a) new (laptop|computer) > ,",
    "bank": "bank (with|at)|(switched|changed) banks|banking with",
    "gym": "(train|work out) at|(switched|changed) gyms",
    "name": "my name > is|changed my name",
    "nickname": "call me|go by|goes by|address me as|refer to me as",
    "age": f"""(am|is) {ADVERB} # (,|now|and|years old|today)|turn(ed|s) #|am (a|an) # year old
        |# (th|st|nd|rd) birthday (today|was)""",
    "weight": """weigh(|s|ed|ing)|am # (kg|kilos|lbs|pounds|stone)
        |(down|up|am) (to|at) # (kg|kilos|lbs|pounds|stone)|scale(|s) (says|said|say)""",
    "height": "# (cm|feet|foot) tall|am # (cm|foot)",
    "salary": "(earn|earns|earning)|(make|makes|making) * (a|per) (year|month|hour)|got a (raise|pay rise)",
    "rent": "pay * (in|for) rent|pay # rent",
    "status": f"""(my|our) divorce|called it (off|quits)|not together
        |(am|is|are) {ADVERB} (single|married|engaged|divorced|separated|widowed)|single (again|now)
        |(got|gotten|newly|happily) (married|engaged|divorced)|divorced|broke up|broken up|split up
        |(am|is|started) seeing a (guy|girl|man|woman)|remarried|tied the knot|dating|in a relationship
        |(have|got) a (|new) (girlfriend|boyfriend)|seeing someone|dumped me""",
    "diet": f"""(follow|follows|on) a (vegan|vegetarian|keto|paleo|carnivore|plant based) diet
        |(am|is|went|gone|became|been|turned|being) {ADVERB} (|a|fully|strictly) (vegan|vegetarian)
        |pesc(a|e)tarian|veggie now|omnivore|flexitarian|(eat|eats|eating) (meat|fish|chicken) (again|now)
        |(started|back to) eating (meat|fish|chicken)""",
    "commute": """(to|into) (work|the office) (by|on foot)|commute(|s) by|(get|gets) to work
        |(cycle|bike|walk|drive|ride|cycling|biking|walking|driving|cycles|walks|drives) to (work|the office)
        |(bus|train|tram|subway|metro|tube|bike|ferry|scooter) to (work|the office)""",
    "workplace": """(work|works|working) (from home|remotely|in the office|from the office|on site|hybrid)
        |fully remote|back (in|at|to) the office""",
    "shift": "(work|working|on|to) (|the) (nights|days|night shift|day shift|night shifts|day shifts)",
    "waking": "(wake|wakes|waking|get|gets|getting) up at|(am|alarm is) up at|alarm * #",
    "bedtime": "bedtime is|(go|goes|going) to (bed|sleep) (at|around|by)|in bed by",
    "reply-language": f"(reply|answer|respond|replies|answers|talk) (|to me|me|only) in {TONGUE}",
    "reply-length": """(answers|replies|responses) (|very) (short|brief|concise|long|detailed)
        |be (brief|concise)
        |(short|shorter|brief|concise|long|longer|detailed) (answers|replies|responses|explanations)""",
    "reply-tone": "be (|more) (formal|informal|casual|polite)|(formal|informal|casual) (tone|language)",
    "units": "metric|imperial",
    "degrees": "celsius|fahrenheit",
    "timezone": "(am|are) on * time > (now|,)",
    "faith": f"(am|is|became|converted to) (|a|an) {FAITH}",
    "pronouns": "pronouns",
    "reading": "(am|currently|now|started) reading",
}

KINDS = {
    "role": TRADE,
    "diet": "vegan|vegetarian|pesc(a|e)tarian|keto|paleo|carnivore|low carb|plant based",
    "drink": """coffee(|s)|water|tea|espresso|latte|cappuccino|americano|flat white|matcha|decaf|cola|coke
        |soda|juice|beer|wine|rooibos|chai|cocoa""",
    "sport": """tennis|football|soccer|basketball|baseball|golf|swim(|ming)|climb(|ing)|boulder(|ing)|yoga
        |pilates|badminton|squash|padel|cycling|run(|ning)|jog(|ging)|boxing|judo|karate|rugby|volleyball
        |rowing""",
    "instrument": "piano|guitar|violin|cello|drums|bass|flute|saxophone|ukulele|trumpet|clarinet|viola",
    "language": TONGUE,
    "colour": "red|blue|green|yellow|purple|pink|black|white|gr(e|a)y|brown|blond(|e)|silver|teal|ginger",
    "dwelling": "flat|apartment|house|studio|dorm|cottage|bungalow|condo|houseboat|cabin|van",
    "street": "street|road|avenue|lane|drive ,|rue|floor|boulevard",
    "country": """the (uk|us|usa|states|netherlands|countryside|suburbs|city)|england|scotland|wales|ireland
        |france|germany|spain|portugal|italy|japan|korea|china|canada|australia|india|brazil|mexico|sweden
        |norway|poland|belgium|austria|denmark|finland|greece|turkey|thailand|vietnam|taiwan|argentina|chile
        |egypt|kenya|nigeria|america|new zealand|switzerland|california|texas""",
}

QUALIFIERS = {
    "use:work": """(my|the|our|for|at) work|work > (phone|number|email|address|laptop|computer)
        |(my|the) (office|business|company) > (phone|number|email|address|laptop|car|extension|line)""",
    "use:home": """at home|home > (phone|number|email|laptop|computer|extension|wifi)
        |personal (email|phone|laptop|number|computer|account)|private|landline""",
    "use:spare": """backup|spare|side (job|gig|business)|part time|(holiday|summer|vacation) (home|house)
        |second (job|car|home|phone)|volunteer(|s|ing)""",
    "side:left": "(my|the|his|her|on) left|left (eye|ear|hand|knee|foot|arm|leg)",
    "side:right": "(my|the|his|her|on) right|right (eye|ear|hand|knee|foot|arm|leg)",
    "end:front": "front|upstairs|upper",
    "end:back": "(the|my|our) back|rear|downstairs|lower",
    "order:first": "(my|our|the) first|eldest|oldest|older|elder|(my|our) big",
    "order:second": "(my|our|the) (second|middle)",
    "order:third": "(my|our|the) third",
    "order:last": "youngest|younger|(my|our) little",
    "way:out": "outbound|outward|departure",
    "way:back": "return|inbound",
    **{f"day:{day}": f"{day}(|s)" for day in DAYS},
    **{f"month:{month}": month for month in MONTHS.split()},
    "month:may": "(in|to|until|of) may|may #",
    "day:weekday": "weekday(|s)|during the week",
    "day:weekend": "weekend(|s)",
    "hour:morning": "morning(|s)|breakfast",
    "hour:noon": "afternoon(|s)|lunch(|time)",
    "hour:night": "night(|s)|evening(|s)|bedtime|dinner|before bed",
    **{f"season:{season}": f"in (|the) {season}" for season in ("spring", "summer", "autumn", "winter")},
}

MEASURES = {
    "money": "($|€|£|¥) # (|k)|# (dollars|euros|euro|pounds|quid|bucks|yen|k|grand|€|usd|eur)",
    "time": "# (am|pm|oclock)|(half|quarter) (past|to) #|noon|midnight",
    "date": f"""{MONTH} (|the) # (|st|nd|rd|th)|# (|st|nd|rd|th) (|of) {MONTH}|may # (|st|nd|rd|th)
        |# (|st|nd|rd|th) (|of) may|the # (st|nd|rd|th)""",
    "weight": "# (kg|kilos|kilo|lbs|lb|stone)",
    "dose": "# (mg|mcg|ml|iu|units|milligrams|micrograms)",
    "length": "# (km|miles|cm|metres|meters|feet|inches)",
    "duration": "# (minutes|minute|min|mins|hours|hour|seconds)",
    "year": "(in|since|of) # > ,",
    "years": "# (years|year|months|weeks) (|old)",
}

CUES = {
    "change": """cut to|moving to|moved out to|(ditched|dropped|dumped|left|sold) * for|rebook(|ed)|revised
        |(go|going|went|gone|am) back to|make (it|that) #|instead|instead of|switch(ed|ing)|switch > (to|from)
        |made the (jump|switch|move)|(gone|went) over to|ported|slipped to|grown to|grew to
        |(fell|jumped|climbed|shrank|shrunk) to|overtaken|refinanced|remortgaged|cut my hair|finished moving
        |retrained|swapped|chang(ed|ing) (|it) to|changed|replac(ed|ing)|traded|upgraded|downgraded|renamed
        |rescheduled|postponed|pushed (|back)|(brought|moved) forward|moved|shifted|bumped
        |(went|gone|is|am|are|going) (up|down) to|(went|gone) (up|down)|(up|down) to #|raised (|*) to
        |increased|upped|lowered|reduced|decreased|doubled|halved|dropped to|rose to|cut * to|cut (down|back)
        |extended|delayed|became|promoted|transferred|relocated|change of (plan|plans|venue|date|address)
        |took over|taken over|dyed|repainted|migrated|converted|reassigned|updated|improved|beat my
        |new (record|personal best|pb)|put * up to""",
    "promotion": "promot(ed|ion)",
    "fresh": "new|right now|currently|lately|at the moment",
    "future": "next (week|month|year|spring|summer|autumn|fall|winter)|will|(am|are|is) moving|soon",
    "since": """(have|has) got|(have|has) (been|lived|worked|had)
        |for (a while|some time|# years|# months|# weeks|years) now""",
    "condition": "when|whenever",
    "gone": """died|passed away|passed ,|dead|put (|*) (down ,|to sleep)|rehomed|(gave|given) (|*) away
        |moved out|lost (my|our) * ,|sold|ran away""",
    "long ago": "years ago|back in #|when i was",
    "now": """now|from now on|going forward|in future|(only|just) # * left|nowadays|these days|again|so far
        |as of|turned #|just (hit|passed|crossed)|(hit|passed) #
        |(starting|from|since) (|next|this|last) (week|month|monday|today)|(just|have) reached #""",
    "correction": """, actually|actually ,|, (it is|it s) actually|is actually|correction|i meant|i mean|sorry
        |oops|my (bad|mistake)|typo|scratch that|misspoke|mis(|s)pel(led|t|ling)|mistyped|misremembered
        |autocorrect|wrong (name|date|number|day|spelling)|(is|was) spel(led|t)
        |should (be|have been|have said)|to correct|(was|got it|got that|had it|got the *) wrong|wait
        |turns out|in fact|mixed up|make that|update ,|after all""",
    "addition": """also|another|too ,|as well|additional(|ly)|in addition|on top of|besides|(a|my) second
        |other|extra|not only|on the side|one of|plus|both|alongside|sometimes|added|one more""",
    "ended": """called it (off|quits)|(packed|jacked) (|it) in|stepped (down|back)|pulled out|withdr(ew|awn)
        |weaned off|discontinued|kicked the|not together|(left|quit) > ,|instead of|no longer|anymore|no more
        |quit(|ting)|stopped|(give|gave|given|giving) (|*) up|(got|had) (my|the) * (off|out|removed) > ,|sold
        |cancel(l|)ed|(got|gotten) rid of|ditched|dropped (|out)|(i|have|he|she|just|,) left|resigned|died
        |passed away|passed ,|(gave|given) (|*) away|put (|*) (down ,|to sleep)|rehomed|broke up|broken up
        |split up|divorced|ended|called off|is (off|over) ,|(came|come|am|went|gone|me) off|finished|done with
        |paid off|closed (my|the|our) * (account|shop|business)|scrapped|(grew|grown) out of|outgr(ew|own)
        |recovered|healed|cleared up|(is|are) gone|moved out|graduated|stolen|laid off|fired|sacked
        |lost (my|our) (job|dog|cat|phone) > ,|lost interest|ran away|(is|s|got) (fixed|repaired)|fell through
        |totaled|unsubscribed|deleted|shaved off|, stop|please stop|can stop
        |, (|finally) off > * (now|since|for good|at last)""",
    "negation": "not|teetotal|sober|never|no (need|longer)|have no|can not stand|hate(|s)|dislike(|s)",
    "past": """used to|grew up|when i was|as a (kid|child|teenager|student)|my first job|previously
        |former(|ly)|originally|(my|our) (old|previous|last) (job|car|boss|flat|house|phone|address|school)
        |born|lived|worked|before that""",
    "unsure": """might|maybe|perhaps|thinking (of|about)|considering|hop(e|ing) to|want(|s) to
        |would (like|love)|wish|if|(plans|planning) (to|on)|(i|we) plan (to|on)|someday|one day|dream
        |looking (for|to|at|into)|wondering|tempted|should|(applied|applying|interviewing)|could
        |may (be|move|get|have)|nearly|almost|trying to|need(|s) to""",
    "event": """yesterday|today|tonight|tomorrow|this (morning|week|weekend)
        |last (night|week|weekend|month|year)|ago|recently|was|were|had|went|did|ate|ran|saw|took|made|bought
        |got|spent|paid|met|drove|came|read|won|visited|attended|watched|tried|walked|played|finished|ordered
        |booked|scored|stayed|rented|borrowed|on (holiday|vacation)
        |for (a|the|#) (week|weeks|weekend|few days)|temporarily""",
    "acquired": "(have|has) got|(got|bought|have|has|own|use|using|am on|picked up|leased|getting|running)",
    "remark": """very|really|so|too|quite|pretty|great|good|bad|nice|awful|terrible|lovely|amazing|awesome
        |annoying|broken|old|slow|fast|big|small|tiny|huge|expensive|cheap|busy|sick|ill|late|loud|noisy
        |strict|kind|hard|easy|boring|stressful|fun|fine|dead|dirty|cold|hot|far|close|long|away|mess
        |nightmare|killing|acting|making|being|getting|going|driving me|always|high|low|full|empty|cracked
        |friendly|rude|on leave|pregnant|useless|retiring|leaving|tired|happy|upset|worried|stressed|angry
        |funny|tall|is from""",
}

GRAMMAR = {
    "becomes": "(changed|switched|moved|swapped) * to",
    "from": """replaced > * with|(swapped|traded|exchanged) > * for
        |(changed|switched|moved|went|gone|migrated|upgraded) (|*) from > * to""",
    "self": "i|we|me",
    "mine": "my|our",
    "other": "he|she|his|her",
    "it": """(raised|lowered|bumped|dropped|cut|put|brought|switched|upped) (it|me)|now it|, (it|that)
        |(make|made|moved|changed|pushed|raised|upped) (it|that)""",
    "link": """is|are|(he|she|it|that|name|who) s|s > (#|called|a|an|on|at|in|$)|will be|goes by|has been
        |have been""",
    "inverse": "(is|as) (|now) > (my|our)|is > home",
    "joint": "and|but|because|since|so|though|although|while|after|when|which|instead of|rather than",
    "with": "(with|for|to|from|at|near|of|by|like|than|about|visit|visiting) (|my|our|the|a|an)",
    "some": "a|an|some",
}

FILLER = """ugh|haha|omg|wow|yay|hmm|honestly|basically|apparently|luckily|unfortunately|let s|membership
    |subscription|a|an|the|my|our|his|her|their|its|mine|your|you|it|this|that|these|those|there|here|s|am|is
    |are|be|been|being|was|were|do|does|did|have|has|had|having|will|would|can|get|gets|got|go|goes|gone|went
    |to|of|in|on|at|by|for|with|from|as|into|up|down|out|off|over|back|about|around|or|than|then|just|really
    |very|still|so|quite|pretty|much|all|every|each|per|only|always|usually|mostly|normally|finally|officially
    |already|ever|please|remember|note|fyi|btw|by the way|oh|ok|okay|well|yeah|yes|no|hey|lol|um|anyway|news
    |guess what|know|they|need|(a|per|each|every) (day|night|week|month|year)|actually|doing|spelled|spelt|see
    |seeing|gave|everything|found|mentioned|reminder|them|him|us|what|who|some|any|one|ones|started|use|uses
    |using|take|takes|taking|keep|bought|(last|next|this) (week|month|year|weekend)|yesterday|today|tomorrow
    |ago|recently|st|nd|rd|th|totally|completely|absolutely|definitely|big news|good news|sadly|these days|own
    |think"""

PLAIN = """(my|our) second (year|language)|(finished|left) (work|school) (early|late|at)
    |(,|am) off (work|school|duty|sick|to)
    |(started|starting) at #|left (my|the) * (at|in|on)|hot dog
    |new (york|zealand|jersey|delhi|orleans|mexico|year|years)|moved to tears|live in fear
    |(living|live) on (coffee|a budget)|works for me|call me (back|later|when|if|tomorrow)
    |phone (case|bill|charger)|car (seat|park|wash)|used to it|(am|get|got|getting) used to|looking forward
    |not (bad|sure)|left handed|can not wait|sold out|stopped (by|at)|dropped (off|by)|never (miss|forget)
    |instead of that|dog walker|(battery|phone|laptop) died
    |(product|project|account|store|marketing|sales|password) manager|new to|unemployed|retired|freelance
    |self employed"""

ENGLISH = Language(
    script="",
    spellings={
        r"\b(can'?t|cannot)\b": "can not",
        r"\bwon'?t\b": "will not",
        r"n't\b|(?<=\bdo)nt\b|(?<=\bdoes)nt\b|(?<=\bis)nt\b": " not",
        r"'m\b|(?<=\bi)m\b": " am",
        r"'ve\b|(?<=\bi)ve\b": " have",
        r"'re\b": " are",
        r"'ll\b": " will",
        r"'d\b": " would",
        r"\b(Dr|Mr|Mrs|Ms|St|Prof)\.": r"\1",
        r"\bany more\b": "anymore",
        r"\bonce a\b": "1 times a",
        r"\b(?:like|as) i (?:said|mentioned)": "",
        r"^(?:so |well |sadly )?((?:my )?\w+) and I\b": r"we with \1",
        r"\b(she|he|they)/(\w+)": r"\1\2",
        r"\b(it|that|he|she)s\b(?! (?:name|own))": r"\1 is",
        r"'s (?=(?-i:[A-Z])\w+(?: now)?\W*$)": " is ",
        r"\btwice\b": "2 times",
        r"\bo'clock": "oclock",
        r"(?<=[a-z]): (?=[\d$€£])": " is ",
    },
    number=rf"\b(?:{NUMERALS.replace(' ', '|')}|(?:thir|four|fif|six|seven|eigh|nine|twen|for)(?:teen|ty))\b"
    r"(?<!\bone)|(?<!no )(?<!the )\bone(?= (?!of|more|day\b|is|that|and|in)\w)",
    numerals={word: value for value, word in enumerate(NUMERALS.split())},
    word=r"[^\W\d_]+",
    ending=r"(?<=\w{3})(?:(?<=([bgmnpt]))\1)?(?:ings?|ed)$|(?<=\w{3})(?:ies|es|(?<!s)s|e|y)$",
    adjective=r"^[a-z]{3,}(?:ing|ed|less|ful|ous|ive|[ai]ble|ish|ic|ant|ent|blind)$",
    reach=4,
    verb_last=False,
    trust=1.0,
    people=PEOPLE,
    nouns=NOUNS,
    states=STATES,
    kinds=KINDS,
    qualifiers=QUALIFIERS,
    measures=MEASURES,
    cues=CUES,
    grammar=GRAMMAR,
    filler=FILLER,
    plain=PLAIN,
)
