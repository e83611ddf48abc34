import pytest

from tests.fakes import FakeModel


@pytest.fixture
def model(monkeypatch):
    """The app's chat model is scripted; the store and the embedder are real."""
    fake = FakeModel()
    monkeypatch.setenv("EBBING_MODEL", "starter")
    monkeypatch.setattr("ebbing.tui.backend.ChatModel", lambda path, settings: fake)
    return fake
