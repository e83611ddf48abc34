"""How attributes and people behave, whatever the language. The keys are those of the cue tables."""


def _keys(names: str) -> frozenset[str]:
    return frozenset(names.split())


# One of each at a time, so "my boss is Dana" gives the value of an attribute.
ROLES = _keys("boss doctor dentist therapist landlord partner")
SINGLE = ROLES | _keys(
    """home address email job role school major car phone telephone computer name surname nickname rent salary
    weight birthday commute bank gym team age office editor browser diet"""
)
THINGS = _keys("home car phone computer job school gym office commute")  # a figure only describes these
COUNTED = _keys("telephone rent salary weight height age birthday waking bedtime")  # their value is a figure

# The phrase that states one of these is also its value: "I'm single", "I cycle to work".
SELF_VALUED = _keys(
    """status diet commute workplace shift household grade faith units degrees reply-language reply-length
    reply-tone"""
)

# People may well have two, so a second one replaces the first only when it is worded as a change.
LOOSE = _keys("role reading computer email")

# What goes when the key changes, and so may be retired with it.
ENTAILS = {
    "job": _keys("role team workplace shift"),
    "role": _keys("job"),
    "home": _keys("address household"),
    "address": _keys("home"),
    "household": _keys("home"),
    "school": _keys("grade major job"),
    "status": _keys("partner"),
    "partner": _keys("status"),
    "commute": _keys("job car"),
    "car": _keys("job"),
}

# Getting one of these kinds means giving up the last; for the next set, "now" says as much.
OWNED_SINGLY = _keys("car phone bank carrier")
USED_SINGLY = OWNED_SINGLY | _keys("computer system editor browser shell streaming notes diet camera")
PLACES = _keys("dwelling country street")

# One more of these is not one fewer of the last.
ACCUMULATING = _keys("like dislike allergy learn sport instrument language")

# Without a name, "my friend" may be a different one each time.
MANY = _keys("friend colleague neighbour cousin aunt uncle niece grandchild in-law roommate teacher")
SEVERAL = _keys(
    "sister brother sibling son daughter child dog cat rabbit hamster parrot goldfish horse turtle"
)
NEAR_ENOUGH = (_keys("child son"), _keys("child daughter"))
PETS = SEVERAL - _keys("sister brother sibling son daughter child")

# A weekday can be what changes; left and right only ever tell two things apart.
TIME_AXES = _keys("month day hour")

# Attributes that can replace one another are found under one slot.
SLOT_OF = {"address": "home", "partner": "status", "role": "job"}
