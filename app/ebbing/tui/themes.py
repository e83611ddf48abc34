"""The colours, by the value of the `theme` setting."""

from textual.theme import Theme

THEMES = {
    "dark": Theme(
        "ebbing-dark",
        primary="#5fb3b3",
        secondary="#7f9cc9",
        accent="#c9a0dc",
        success="#8fbf8f",
        warning="#e0b86a",
        error="#e08080",
        foreground="#d8dee4",
        background="#14191f",
        surface="#1b222a",
        panel="#252e38",
    ),
    "light": Theme(
        "ebbing-light",
        primary="#1f7a7a",
        secondary="#3f62a0",
        accent="#8650a6",
        success="#3d7d46",
        warning="#9a6a10",
        error="#b23c3c",
        foreground="#222a31",
        background="#fbfaf7",
        surface="#f0eee8",
        panel="#e2dfd6",
        dark=False,
    ),
}
