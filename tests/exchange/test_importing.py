from datetime import timedelta

import pytest

from ebbing import MemoryBank
from ebbing.bank.learning import Said
from ebbing.exchange import importing
from ebbing.exchange.history import ImportHistory
from ebbing.exchange.line_keys import text_key
from ebbing.exchange.survey import survey_file
from ebbing.memory.clock import moment
from tests.disk import places_holding
from tests.exchange.samples import chatgpt, day, imported, saved, texts

CHATS = [
    chatgpt("new", day(2024), "I've moved to Lyon.", "A fine city."),
    chatgpt("dog", day(2023), "My dog is called Miso. What's 2+2?", "Four. I am a helpful robot."),
    chatgpt("old", day(2022), "I live in Tartu.", "Nice."),
]


@pytest.fixture
def export(tmp_path):
    return saved(tmp_path, CHATS)


def about(bank, word):
    (memory,) = (memory for memory in bank.memories() if word in memory.text)
    return memory


def standing(bank):
    with bank.held() as memories:
        return sorted((memory.text, memory.state(), memory.strength) for memory in memories.values())


def test_chats_keep_their_dates_and_teach_facts_whose_curves_start_now(bank, export):
    done = imported(bank, export)
    assert (done.chats, done.messages, done.finished) == (3, 6, True)
    assert [chat.created_at for chat in bank.chats.all()] == [day(2024), day(2023), day(2022)]
    assert bank.chats.tables.count_unembedded(bank.embedder.plain.name) == 0
    assert "Miso" in bank.chats.search("my dog")[0].event.text
    dog = about(bank, "Miso")
    assert dog.said_at == day(2023)
    assert moment() - dog.last_recalled_at < timedelta(hours=1)
    assert not any("robot" in text or "2+2" in text for text in texts(bank))


def test_the_order_of_the_file_does_not_matter(bank, home, export, tmp_path):
    imported(bank, export)
    with MemoryBank.open(home, user="other") as other:
        imported(other, saved(tmp_path, CHATS[::-1]))
        assert standing(other) == standing(bank)
    assert about(bank, "Lyon")
    assert not any("Tartu" in text for text in texts(bank))


def test_importing_twice_adds_nothing_and_a_later_export_only_what_is_new(bank, export, tmp_path):
    imported(bank, export)
    before = bank.memories()
    assert imported(bank, export) is None
    assert bank.memories() == before
    assert len(ImportHistory(bank).all()) == 1
    grown = chatgpt("old", day(2022), "I live in Tartu.", "Nice.", "Thanks!")
    done = imported(bank, saved(tmp_path, [*CHATS[:2], grown]))
    assert (done.chats, done.messages) == (0, 1)


@pytest.mark.parametrize("stage", ["Storing", "Finding facts", "Indexing chats"])
def test_an_interrupted_import_goes_on_as_the_same_import(bank, export, monkeypatch, stage):
    monkeypatch.setattr(importing, "MESSAGES_AT_ONCE", 1)

    def stop(now, *_):
        if now == stage:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        importing.run_import(bank, survey_file(export), stop)
    (stopped,) = ImportHistory(bank).all()
    assert not stopped.finished
    done = imported(bank, export)
    assert (done.id, done.chats, done.messages) == (stopped.id, 3, 6)
    assert len(about(bank, "Miso").sources) == 1


def test_undo_takes_the_import_off_the_disk_and_spares_what_was_pinned_since(bank, home, export):
    bank.remember("I play the oboe")
    done = imported(bank, export)
    pinned = about(bank, "Lyon")
    bank.pin(pinned.id)
    assert ImportHistory(bank).undo(done) == 1
    assert texts(bank) == sorted(["I play the oboe", pinned.text])
    assert (bank.chats.all(), ImportHistory(bank).all(), places_holding(home, "Miso")) == ([], [], [])
    assert imported(bank, export).messages == 6


def test_undo_brings_back_what_the_import_superseded(bank, tmp_path):
    bank.observe("I live in Tartu", at=day(2020))
    done = imported(bank, saved(tmp_path, CHATS[:1]))
    assert "I live in Tartu" not in texts(bank)
    ImportHistory(bank).undo(done)
    assert texts(bank) == ["I live in Tartu"]


def test_undoing_two_imports_of_one_chat_leaves_no_empty_chat(bank, tmp_path):
    first = imported(bank, saved(tmp_path, [chatgpt("a", day(2024), "Hi")]))
    second = imported(bank, saved(tmp_path, [chatgpt("a", day(2024), "Hi", "Hello")]))
    for done in (first, second):
        ImportHistory(bank).undo(done)
    assert bank.chats.all() == []


def test_a_forgotten_fact_stays_out_even_after_its_chat_is_deleted(bank, home, export):
    imported(bank, export)
    dog = about(bank, "Miso")
    bank.forget(dog.id)
    bank.erasure.delete_chat(dog.sources[0].chat_id)
    assert imported(bank, export).chats == 1
    assert places_holding(home, "Miso") == []


def test_secrets_are_masked_in_chats_and_lists(bank, home, tmp_path):
    imported(bank, saved(tmp_path, [chatgpt("a", day(2024), "My password is hunter2xyz")]))
    imported(bank, saved(tmp_path, "My wifi password is hunter2xyz", "a.txt"))
    assert len(bank.chats.all()) == 1
    assert places_holding(home, "hunter2xyz") == []


@pytest.mark.parametrize("is_forgotten", [False, True])
@pytest.mark.parametrize(
    ("line", "as_masked_then"),
    [
        ("My PGPASSWORD=otter works", "My PGPASSWORD=otter works"),
        ("My password manager is Enpass", "My password manager is [hidden password]"),
        ("My pin is 4821 at the gym", "My pin is [hidden password] at the gym"),
    ],
)
def test_a_line_that_an_older_release_masked_otherwise_is_known(
    bank, tmp_path, line, as_masked_then, is_forgotten
):
    ((change,),) = bank.learning.learn([Said("A line", day(2024), "as given", key=text_key(as_masked_then))])
    if is_forgotten:
        bank.forget(change.memory.id)
    imported(bank, saved(tmp_path, f"{line}\nI like figs\n", "a.txt"))
    assert set(texts(bank)) - {"A line"} == {"I like figs"}


@pytest.mark.parametrize("name, header, date", [("a.txt", "", ""), ("a.csv", "text,date\n", ",2024-01-02")])
def test_every_line_of_a_list_is_kept_once(bank, tmp_path, name, header, date):
    lines = ["I live in Tartu", "I live in Lyon", "My locker is 318", "My locker is 381", "Blue"]
    path = saved(tmp_path, header + "".join(f"{line}{date}\n" for line in [*lines, lines[0]]), name)
    assert imported(bank, path).memories == 5
    assert texts(bank) == sorted(lines)
    assert imported(bank, path) is None


def test_an_old_line_does_not_replace_what_was_said_today(bank, tmp_path):
    bank.observe("I live in Lyon")
    imported(bank, saved(tmp_path, "text,date\nI live in Oslo,2023-05-01\n", "a.csv"))
    assert texts(bank) == ["I live in Lyon"]


@pytest.mark.parametrize("known_before", [False, True])
def test_a_forgotten_line_does_not_come_back_from_an_edited_list(bank, tmp_path, known_before):
    if known_before:
        bank.remember("My landlord is Zoltan Vex")
    imported(bank, saved(tmp_path, "My landlord is Zoltan Vex\n", "a.txt"))
    bank.forget(about(bank, "Zoltan").id)
    imported(bank, saved(tmp_path, "- I keep bees\n- my landlord is  Zoltan Vex\n", "b.md"))
    assert texts(bank) == ["I keep bees"]


def test_a_table_sets_pins_topics_and_expiry_and_is_undone_whole(bank, tmp_path):
    table = "text,topic,pinned,expires\nI keep bees,Detail,yes,2999-01-01\n"
    done = imported(bank, saved(tmp_path, table, "a.csv"))
    bees = about(bank, "bees")
    assert (bees.pinned, bees.topics, bees.expires_at.year) in [(True, ("detail",), y) for y in (2998, 2999)]
    assert ImportHistory(bank).undo(done) == 0
    assert bank.memories() == []


OLD_LISTS = [  # each with the lines that the first release made of it
    ("a.txt", "Landlord:\n- Zoltan Vex\n- tall\n", "Zoltan Vex\ntall"),
    (
        "a.md",
        "I pay rent to\nZoltan Vex.\n\n- I like *Ravel*\n",
        "I pay rent to\n\nZoltan Vex.\nI like *Ravel*",
    ),
    ("a.csv", "name,note\nInes,rents from Zoltan\nMarek,tall\n", "rents from Zoltan\ntall"),
    ("a.md", "Who | Job\n--|--\nZoltan | landlord\n", "Zoltan | landlord"),
    ("a.txt", "People that I pay rent to\n- Zoltan\n", "People that I pay rent to.\n\nZoltan"),
    ("a.txt", "Ann: I pay Zoltan.\nAssistant: Ok.\nAnn: Bye?\n", "Ann: I pay Zoltan.\n"),
    ("a.txt", "User: I pay Zoltan rent.\nAssistant: Ok.\n", "User: I pay Zoltan rent.\n"),
]


@pytest.mark.parametrize("name, content, lines", OLD_LISTS)
def test_a_list_once_imported_without_context_neither_repeats_nor_returns(
    bank, home, tmp_path, name, content, lines
):
    imported(bank, saved(tmp_path, lines, "old.txt"))
    path = saved(tmp_path, content, name)
    assert imported(bank, path) is None
    bank.forget(about(bank, "Zoltan").id)
    assert imported(bank, path) is None
    assert places_holding(home, "Zoltan") == []


def test_one_line_under_several_headings_is_several_facts(bank, tmp_path):
    imported(bank, saved(tmp_path, "Mum:\n- has a cat\nMonday:\n- I swim\nFriday:\n- I swim\n", "a.txt"))
    imported(bank, saved(tmp_path, "Dad:\n- has a cat\n", "b.txt"))
    assert texts(bank) == ["Dad: has a cat", "Friday: I swim", "Monday: I swim", "Mum: has a cat"]


def test_a_forgotten_sentence_does_not_return_under_another_heading_or_as_a_parent(bank, home, tmp_path):
    imported(bank, saved(tmp_path, "# People\n- My landlord is Zoltan Vex\n", "a.md"))
    bank.forget(about(bank, "Zoltan").id)
    imported(bank, saved(tmp_path, "# Home\n- My landlord is Zoltan Vex\n  - tall\n- a flat\n", "a.md"))
    assert texts(bank) == ["Home: a flat"]
    assert places_holding(home, "Zoltan") == []


def test_only_the_users_facts_are_kept_from_a_transcript(bank, tmp_path):
    lines = "User: My dog is called Miso.\nAI: I am a robot.\nUser: Write a poem about rain.\nAI: Drip.\n"
    path = saved(tmp_path, lines, "a.txt")
    imported(bank, path)
    assert bank.memories() == [about(bank, "Miso")]
    assert imported(bank, path) is None
