import pytest

from ebbing import EbbingError
from ebbing.bank.learning import Said
from ebbing.memory.clock import moment
from ebbing.memory.records import Event
from tests.times import START, day


def texts(bank):
    return [memory.text for memory in bank.memories()]


def test_an_edit_keeps_the_id_is_recalled_and_can_be_rolled_back(bank):
    memory = bank.remember("I play the oboe")
    assert bank.recall("oboe")
    edited = bank.curation.edit(memory.id[:6], "my locker is 114")
    assert (edited.id, bank.recall("oboe"), bank.recall("locker")[0].memory) == (memory.id, [], edited)
    rolled = bank.curation.roll_back(memory.id, 1)
    assert [rolled.text, *(old.text for old in rolled.revisions)] == [memory.text, memory.text, edited.text]


def test_an_expired_memory_is_hidden_until_restored(bank):
    memory = bank.remember("my parking spot is B4", at=START)
    bank.curation.set_expiry([memory.id], day(14))
    assert bank.memories(at=day(13))
    assert bank.memories(at=day(15)) == bank.recall("my parking spot", at=day(15)) == []
    bank.curation.restore([memory.id])
    assert texts(bank) == [memory.text]


def test_an_old_memory_does_not_fade_the_moment_it_is_unpinned(bank):
    memory = bank.remember("I like figs", at=day(-900))
    bank.pin(memory.id)
    bank.unpin(memory.id)
    assert bank.memories()[0].state() == "active"


def test_an_unknown_topic_is_named(bank):
    with pytest.raises(EbbingError, match="no topic 'gossip'"):
        bank.curation.set_topics([bank.remember("I like figs").id], ["gossip"])


@pytest.mark.parametrize(
    ("keep", "current"), [("this", ["Tartu"]), ("other", ["Lyon"]), ("both", ["Tartu", "Lyon"])]
)
def test_settling_a_flagged_pair(bank, keep, current):
    old = bank.remember("I live in Tartu", at=START)
    bank.pin(old.id)
    bank.observe("I've moved to Lyon")
    bank.curation.settle(old.id, keep)
    assert [text.split()[-1] for text in texts(bank)] == current
    assert not any(bank.curation.rivals(memory) for memory in bank.memories())


def test_undoing_a_message_brings_back_what_it_superseded(bank, tell):
    tell("I live in Tartu", at=START)
    tell("I've moved to Lyon")
    bank.undo.message(bank.chats.events(tell.chat_id)[-1])
    assert texts(bank) == ["I live in Tartu"]


def test_undoing_a_repeat_takes_back_only_its_strength(bank, tell):
    (first,) = tell("I play the cello", at=START)
    tell("I play the cello", at=day(3))
    bank.undo.message(bank.chats.events(tell.chat_id)[-1])
    assert bank.memories() == [first.memory]


@pytest.mark.parametrize("since", ["pinned", "edited", "said again"])
def test_undo_spares_what_was_since(bank, tell, since):
    (change,) = tell("I play the cello", at=START)
    if since == "pinned":
        bank.pin(change.memory.id)
    elif since == "edited":
        bank.curation.edit(change.memory.id, "I play the viola")
    else:
        tell("I play the cello")
    assert bank.undo.message(bank.chats.events(tell.chat_id)[0]) == []
    assert len(bank.memories()) == 1


def test_a_message_cut_off_by_a_crash_is_learned_from_once(bank):
    chat = bank.chats.create()
    events = [
        Event(text, chat.id, "user", None, text, moment()) for text in ("I play the cello", "I keep hens")
    ]
    learned, _ = bank.chats.add_events(events, extract=True)
    bank.learning.learn([Said(learned.text, learned.at, event=learned)])
    bank.store.database.execute("UPDATE events SET awaiting_extraction = 1")  # died before clearing the mark
    assert [change.memory.text for change in bank.learning.catch_up()] == ["I keep hens"]
    assert [len(memory.sources) for memory in bank.memories()] == [1, 1]
    assert bank.learning.catch_up() == []
