"""What the app was started with."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ebbing.demo.tour import TourStep


@dataclass(frozen=True)
class Launch:
    user: str = "default"
    app: str = "ebbing"
    incognito: bool = False
    home: Path | None = None
    tour: Sequence["TourStep"] = ()
    passphrase: str | None = field(default=None, repr=False)
    chat_id: str | None = None  # the chat to resume, if it was stored
