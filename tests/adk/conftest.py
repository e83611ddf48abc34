from pathlib import Path

import pytest

from ebbing import MemoryBank
from ebbing.adk import EbbingMemoryService, EbbingSessionService


@pytest.fixture
async def memory_with(home):
    """Opens a memory service with some options, and closes it after the test."""
    opened = []

    def open_one(**options):
        opened.append(EbbingMemoryService(home, **options))
        return opened[-1]

    yield open_one
    for service in opened:
        await service.close()


@pytest.fixture
def memory(memory_with):
    return memory_with()


@pytest.fixture
async def sessions(home):
    service = EbbingSessionService(home)
    yield service
    await service.close()


@pytest.fixture
def bank(home):
    """What `ebbing --app shop --user ana` opens."""
    with MemoryBank.open(home, app="shop", user="ana") as opened:
        yield opened


@pytest.fixture
def short_replies(home):
    home.mkdir(exist_ok=True)
    (home / "settings.toml").write_text("temperature = 0\nreply_tokens = 24\ncontext_size = 1024\n")


@pytest.fixture
def example():
    """The program in the manual."""
    manual = (Path(__file__).parents[2] / "docs" / "adk.md").read_text(encoding="utf-8")
    return manual.split("```python\n")[1].split("```")[0]
