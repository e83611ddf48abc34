import zipfile

import pytest

from ebbing import EbbingError, MemoryBank
from ebbing.bank.backup import back_up, restore
from ebbing.settings import load_settings, save_settings
from ebbing.store import archive
from tests.disk import places_holding


@pytest.fixture
def backup(bank, tell, home, tmp_path):
    tell("my landlord is Zoltan Vex", "Zoltan, got it.")
    tell("I play the cello")
    save_settings(temperature=0.1)
    back_up(home, tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_backup_restores_whole_on_another_machine(bank, backup, tmp_path):
    assert restore(tmp_path / "new", backup) == 0
    with MemoryBank.open(tmp_path / "new") as restored:
        assert (restored.memories(), restored.chats.all()) == (bank.memories(), bank.chats.all())
    assert load_settings(tmp_path / "new").temperature == 0.1


def test_a_restore_forgets_again_and_an_open_bank_follows_it(bank, backup, home):
    bank.forget(bank.memories()[0].id)
    bank.remember("I like figs")
    assert restore(home, backup) == 1
    assert [memory.text for memory in bank.memories()] == ["I play the cello"]
    assert places_holding(home, "Zoltan") + places_holding(home, "figs") == []
    bank.remember("I like plums")
    assert bank.recall("plums")


def test_a_deleted_chat_stays_deleted(bank, tell, backup, home):
    bank.erasure.delete_chat(tell.chat_id)
    restore(home, backup)
    assert bank.chats.all() == []


def test_a_damaged_store_can_be_restored(bank, backup, home):
    bank.close()
    (home / "store" / "chats.sqlite3").write_bytes(b"rubbish" * 1000)
    with pytest.raises(EbbingError, match="ebbing doctor"):
        MemoryBank.open(home)
    assert restore(home, backup) is None
    with MemoryBank.open(home) as restored:
        assert len(restored.memories()) == 2


def test_a_restore_cut_short_finishes_at_the_next_use(bank, backup, home):
    bank.remember("I like figs")
    archive.unpack(backup, home / "store" / archive.STAGING)
    (home / "store" / archive.STAGING / "ready").touch()
    with MemoryBank.open(home) as reopened:
        assert len(reopened.memories()) == 2


@pytest.mark.parametrize(
    ("fault", "named"), [("cut", "damaged"), ("foreign", "not an ebbing"), ("newer", "newer")]
)
def test_a_bad_backup_changes_nothing(bank, backup, home, tmp_path, fault, named):
    bad = tmp_path / "bad.zip"
    with zipfile.ZipFile(backup) as good, zipfile.ZipFile(bad, "w") as copy:
        for name in good.namelist() if fault != "foreign" else ():
            copy.writestr(name, "99" if name == "store/format" else good.read(name))
    if fault == "cut":
        bad.write_bytes(backup.read_bytes()[:500])
    bank.remember("I like figs")
    with pytest.raises(EbbingError, match=named):
        restore(home, bad)
    assert len(bank.memories()) == 3
    assert not (home / "store" / archive.STAGING).exists()
