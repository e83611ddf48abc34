import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from ebbing.settings import save_settings

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_runs_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
        files = (path for path in (ROOT / "app").rglob("*") if path.is_file() and path.suffix != ".pyc")
        assert {path.relative_to(ROOT / "app").as_posix() for path in files} <= set(archive.namelist())
    save_settings(model="starter", reply_tokens=4)
    program = "import ebbing.cli; print(ebbing.cli.__file__); ebbing.cli.main()"
    asked = subprocess.run(
        [sys.executable, "-c", program, "ask", "my dog is called Miso"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert asked.stdout.startswith(str(tmp_path / "site"))
    assert (asked.returncode, asked.stderr) == (0, "saved: my dog is called Miso\n")
