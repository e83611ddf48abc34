import pytest

from ebbing.memory.reinforcement import reinforced
from ebbing.tui.memories.curve import EIGHTHS, HEIGHT, MARGIN, plot
from ebbing.tui.memories.wording import distance
from tests.tui.memories.rig import ago, shelve


def test_the_plot_peaks_at_each_recall_and_marks_today_and_the_fade(bank):
    memory = reinforced(reinforced(shelve(bank, "I play the oboe", 30), ago(20)), ago(8))
    rows = [line[MARGIN:] for line in plot(memory, 60, ago(0)).plain.splitlines()]
    top, ruler = rows[0], rows[HEIGHT]
    assert [mark for mark in ruler if mark != "─"] == ["▲", "▲", "●", "×"]
    for column in (ruler.index("▲"), ruler.rindex("▲")):
        assert (top[column - 1], top[column]) == (" ", EIGHTHS[-1])
    assert any("╌" * 10 in row for row in rows[:HEIGHT])


@pytest.mark.parametrize("days", [-30, 0, 4000])
@pytest.mark.parametrize("width", [16, 28, 90])
def test_the_plot_fits_its_width_whatever_the_clock(bank, days, width):
    drawn = plot(shelve(bank, "I play the oboe", days), width, ago(0), ago(-900))
    assert max(line.cell_length for line in drawn.split("\n")) == width


@pytest.mark.parametrize(
    ("days", "said"),
    [(0, "today"), (1, "yesterday"), (-9, "in 9 days"), (92, "3 months ago"), (-730, "in 2 years")],
)
def test_distances_read_naturally(days, said):
    assert distance(ago(days), ago(0)) == said
