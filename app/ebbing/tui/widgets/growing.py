"""A base for the widgets that get taller as a reply arrives."""

from textual.geometry import Size
from textual.reactive import Reactive
from textual.widget import Widget


class Growing(Widget):
    # A layout sets this. By default that asks for a second layout, and a repaint, which change nothing.
    virtual_size = Reactive(Size(0, 0), layout=False, repaint=False)
