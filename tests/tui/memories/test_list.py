"""Finding memories: what a row shows, search, filters, sorting, selection and time travel."""

import threading

import pytest
from rich.cells import cell_len

from ebbing.bank import browsing
from ebbing.tui.memories.browser import BrowserScreen
from tests.tui.memories.rig import ago, shelve, using


@pytest.fixture
def three(bank):
    with bank.held():
        return [
            shelve(bank, "My dog is Miso", 1, strength=2),
            shelve(bank, "I like oolong", 5, topics=("preference",), strength=7),
            shelve(bank, "Locker 318", 60, topics=("detail",)),
        ]


async def test_an_empty_pane_says_what_to_do_and_its_keys_are_harmless(bank):
    async with using(bank) as user:
        await user.sees("No memories yet.", "Add one by hand")
        await user.press("p", "d", "e", "enter", "space", "A", "j", "end", "z")
        await user.sees("Nothing to undo.")
        assert user.app.changes == 0
        await user.click("Add one by hand")
        await user.sees("Add a memory")


async def test_a_row_has_text_bar_strength_and_topic_and_the_footer_has_the_keys(bank, three):
    async with using(bank) as user:
        await user.sees("My dog is Miso", "━━━━╸  90%   2 personal", "faded   1 detail", "3 memories")
        assert all(key in user.lines[-1] for key in ("/ Search", "p Pin", "d Forget", "z Undo"))


async def test_the_browser_adds_state_and_date(bank, three):
    async with using(bank, BrowserScreen(bank)) as user:
        await user.sees(f"active  {ago(1).astimezone().date()}")
        await user.press("escape")
        assert user.answer.done()


async def test_wide_characters_are_cut_by_cells_and_keep_the_columns_straight(bank):
    for text in ("ぶどう" * 90, "a" + "ぶどう" * 90, "고양이 " * 90, "plain 👩‍👩‍👧 " * 90):
        shelve(bank, text)
    async with using(bank, BrowserScreen(bank), size=(80, 30)) as user:
        await user.sees("4 memories")
        rows = [line for line in user.lines if "personal" in line]
        assert len(rows) == 4 and user.screen.count("…") == 4
        assert len({cell_len(row[: row.index("personal")]) for row in rows}) == 1


async def test_markup_and_escape_codes_are_only_text(bank):
    shelve(bank, "[bold]a[/] [/b \x1b[2J\x07")
    async with using(bank) as user:
        for key in ("j", "enter", "d"):
            await user.press(key)
            await user.sees("[bold]a[/] [/b ␛[2J␇")
            assert "\x1b" not in user.screen


async def test_search_narrows_as_you_type_and_letters_are_not_commands(bank, three):
    async with using(bank) as user:
        await user.press("/", *"do")
        assert "Miso" in user.screen and "oolong" not in user.screen
        await user.press("p", "/")
        await user.sees("dop/", "No memory has these words.")
        await user.press("escape")
        await user.sees("3 memories")
        assert user.app.changes == 0


async def test_search_adds_what_is_close_in_meaning_after_the_exact_matches(bank):
    for text in ("I sell hot dogs", "I adopted a greyhound", "I play the cello"):
        bank.remember(text)
    before = bank.memories()
    async with using(bank) as user:
        await user.press("/", *"dog")
        await user.sees("≈ I adopted a greyhound")
        assert user.order("greyhound", "· I sell") == ["· I sell", "greyhound"] and "cello" not in user.screen
        bank.forget(before[0].id)
        user.app.pane.reload()
        await user.sees("/ Search", "cello")
    assert bank.memories() == before[1:]


async def test_the_closest_in_meaning_comes_first(bank):
    for text in ("I have a greyhound called Pixel", "My cat is called Miso"):
        bank.remember(text)
    async with using(bank) as user:
        await user.press("/", *"dog")
        await user.sees("≈ I have a greyhound")
        assert "Miso" not in user.screen.partition("greyhound")[0]


async def test_a_narrow_list_wraps_long_memories_and_still_scrolls_and_takes_clicks(bank):
    long = "my sister Ana moved to Porto with her two children and opened a bakery"
    with bank.held():
        for number in range(30):
            shelve(bank, f"{number:02} {long}" if number % 2 else f"{number:02} short", number / 1000)
    async with using(bank) as user:
        for number in range(30):
            await user.sees(f"· {number:02} ")
            shown = " ".join(" ".join(line[:30] for line in user.lines).split())
            assert user.app.pane.list.current.text in shown
            await user.press("j")
        await user.press("home")
        await user.click("bakery")
        assert user.app.pane.list.current.text == f"01 {long}"


async def test_a_click_starts_a_search_and_down_leaves_it(bank, three):
    async with using(bank) as user:
        await user.click("/ Search")
        await user.press(*"oolong", "down", "p")
        await user.sees("◆ I like oolong")


async def test_a_slow_old_search_is_never_shown(bank, three, monkeypatch):
    release, browse, asked = threading.Event(), browsing.browse, []

    def slow(bank, view, at):
        asked.append(view.words)
        release.wait()
        return browse(bank, view, at)

    async with using(bank) as user:
        monkeypatch.setattr(browsing, "browse", slow)
        await user.pilot.press("/", *"oolong")
        await user.sees("3 memories")
        release.set()
        await user.sees("1 memory")
        assert asked[0] == "o" and set(asked[1:]) == {"oolong"}


async def test_filters_by_key_and_mouse(bank, three):
    async with using(bank, BrowserScreen(bank)) as user:
        await user.click("Filter")
        await user.click("State: faded")
        await user.sees("1 memory · faded", "Locker 318")
        await user.press("f", "down", "enter")
        await user.sees("0 memories · pinned · faded", "No memory fits this filter.")
        await user.click("Show all memories")
        await user.sees("3 memories")


async def test_a_search_can_be_widened_to_history(bank, three):
    shelve(bank, "I live in Tartu", superseded_by=three[0].id)
    async with using(bank) as user:
        await user.press("/", *"tartu")
        await user.click("Search history too")
        await user.sees("I live in Tartu", "superseded")


async def test_sorting_by_header_and_by_key(bank, three):
    async with using(bank) as user:
        await user.click("Str")
        assert user.order("Miso", "oolong", "318") == ["oolong", "Miso", "318"]
        await user.click("Str▾")
        assert user.order("Miso", "oolong", "318") == ["318", "Miso", "oolong"]
        await user.press("s", "down", "enter")
        assert user.order("Miso", "oolong", "318") == ["oolong", "318", "Miso"]


async def test_a_reload_keeps_cursor_and_selection_on_their_memories(bank, three):
    async with using(bank) as user:
        await user.press("space")
        shelve(bank, "A newcomer")
        user.app.pane.reload()
        await user.sees("A newcomer", "1 selected")
        assert user.app.pane.list.current == three[1]
        assert user.app.pane.list.targets == [three[0]]


async def test_a_hidden_row_leaves_the_selection(bank, three):
    async with using(bank) as user:
        await user.press("ctrl+a")
        await user.sees("3 selected")
        await user.press("/", *"miso", "enter")
        assert user.app.pane.list.targets == [three[0]]


async def test_selecting_with_the_mouse(bank, three):
    async with using(bank) as user:
        await user.click("Locker 318", shift=True)
        await user.sees("3 selected")
        await user.click("I like oolong", control=True)
        await user.click("My dog", shift_x=-3)
        assert user.app.pane.list.targets == [three[2]]
        await user.press("escape")
        assert "selected" not in user.screen


async def test_a_long_list_scrolls_under_its_header_and_clicks_find_their_row(bank):
    with bank.held():
        for number in range(500):
            shelve(bank, f"Fact {number:03}", number / 1000)
    async with using(bank) as user:
        await user.press("end")
        await user.sees("Retention", "Fact 499")
        await user.click("Fact 495")
        assert user.app.pane.list.current.text == "Fact 495"
        await user.press("home", "pagedown", "pagedown")
        assert user.app.pane.list.current.text in user.screen and "Fact 000" not in user.screen


async def test_time_travel_is_marked_and_writes_nothing(bank, three):
    counters = bank.store.counters()
    async with using(bank) as user:
        await user.press("]")
        await user.sees("Time travel to", "tomorrow: 1 faded")
        await user.click("year ▸")
        await user.sees("3 faded")
        await user.press("<", "[")
        assert "Time travel" not in user.screen
        await user.press("T", *"in 3 years", "enter")
        await user.sees("in 3 years: 3 faded")
        await user.click("Back to today")
        assert "Time travel" not in user.screen
        user.app.pane.travel_to(ago(-10))
        await user.sees("in 10 days")
    assert bank.store.counters() == counters


async def test_the_end_of_time_is_no_crash(bank, three):
    async with using(bank) as user:
        await user.press("enter", "T", *"9999-12-30", "enter", ">")
        await user.sees("in 500 years")
        await user.press("T", *"soonish", "enter")
        await user.until(lambda: any("Can't read" in note.message for note in user.app._notifications))


async def test_an_open_detail_survives_a_resize(bank, three):
    async with using(bank, BrowserScreen(bank)) as user:
        await user.press("enter")
        await user.pilot.resize_terminal(140, 40)
        await user.sees("threshold", "Locker 318")
        await user.pilot.resize_terminal(60, 30)
        await user.sees("threshold", "Back to the list")
