"""How sure the reader must be. docs/quality.md says which data informed these, and how to score a change."""

# Extraction, as chances.
TELLS = 0.85  # that a message holds a fact
IN_FACT, LEAST_FACT = 0.05, 0.22  # for a word to join a stretch; for any stretch but a message's best
MID_CLAUSE = 2.0  # the log odds that it costs a stretch to start or stop where there is no punctuation
NEW_FACT = (0.5, 0.6)  # that a second fact starts here: after punctuation, and without
NEW_SENTENCE = 0.2  # the same, at the start of a sentence
DIP = 0.5  # of both its neighbours' chances: a word below this, such as "and", parts two facts
AROUND_PEAK = 0.4  # of the likeliest word's chance, for the rest of a value or a subject
DOUBTFUL = 0.02  # enough for a fact that one of the user's own topics asks for
FLAGGED = 0.5  # that it asks to remember or not to be kept, corrects, or refers back
ASKS_TO_FORGET = 0.25  # the message is then not saved, but nothing is erased without asking
TAKES_BACK = 0.7
LASTING = (0.3, 0.9)  # that it says who the user is: without a day to come, and with one
ON_TOPIC = 0.3  # the closeness of a fact to a custom topic's description

# Forgetting a subject.
REFERRED_TO = 0.35  # the chance that an earlier word is whom a sentence goes on about
RESEMBLES = 0.45  # the closeness at which a memory or a sentence is offered too

# Secrets, as chances.
SECRET = 0.85  # for its likeliest token
EXPECTED_SECRET = 0.03  # for the word after one such as "password", or the first with digits in it
IN_SECRET = 0.3  # for the rest of it

# Consolidation, as chances.
REPLACES = 0.6
REPLACES_TOO = 0.75  # for each memory after the likeliest
UNSURE = 0.25
REPEATS = 0.5
SMALL_STORE = 20  # memories, about as many as each person in the reader's data has
CROWDED_ODDS = 0.4  # in a store n times as large, the odds of an ending fall by n to this power
ONE_OWNER = 0.25  # that two facts are of one person, or the new one at most flags the old
SAME_MATTER = 0.85  # that two facts both give the user's name, age or home

# Recall, as closeness. A message's bar is the mean of these, weighted by the chance of each intent.
BARS = {
    **dict.fromkeys(("direct", "past", "everything", "upcoming", "forget"), 0.23),
    "advice": 0.2,
    "remark": 0.4,
    "general": 0.68,
}
OTHER_EMBEDDER = 0.05  # further, as no other was trained to find nothing
CROWDING = 0.02  # further, each time that a larger store grows e-fold
WELL_KNOWN = 0.12  # less, for a direct question, as the store grows to SMALL_STORE
POINTED = 0.5  # of the further closeness that is expected of a direct question's answer
SAME_KIND, SAME_OWNER = 0.25, 0.1  # for a memory of the attribute and the person asked about
WORDS = 0.9  # for a memory that has all of the message's words
INHERITED = 0.08  # less, for a memory that is found through one that it replaced
STRONG_CUE = 0.05  # past the bar, for a faded memory that was not asked for directly
TAIL = 0.3  # how far behind the best hit another may fall
PERFECT = 1.2  # a better fit only shares more words, and pushes no other hit into the tail
