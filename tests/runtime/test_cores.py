import psutil
import pytest

from ebbing.runtime import cores


@pytest.fixture
def machine(monkeypatch, tmp_path):
    """Eight physical cores with two threads each. Returns a function that writes its cgroup files."""
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(psutil, "cpu_count", lambda logical: 16 if logical else 8)
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: list(range(16)), raising=False)
    monkeypatch.setattr(cores, "CGROUPS", tmp_path)
    monkeypatch.setattr(cores, "OWN_CGROUP", tmp_path / "own")

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return write


@pytest.mark.parametrize(
    ("files", "threads"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 2),
        ({"cpu.max": "50000 100000"}, 1),
        ({"own": "0::/a/b\n", "a/cpu.max": "300000 100000", "a/b/cpu.max": "max 100000"}, 3),
        ({"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_threads_follow_physical_cores_and_quotas(machine, files, threads):
    machine(files)
    assert cores.thread_count() == threads


def test_threads_follow_affinity(machine, monkeypatch):
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: [0, 5])
    assert cores.thread_count() == 2


@pytest.mark.parametrize(("value", "threads"), [("3", 3), ("12,2", 12), ("0", 8), ("many", 8)])
def test_omp_num_threads_decides_when_it_makes_sense(machine, monkeypatch, value, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", value)
    assert cores.thread_count() == threads


def test_a_core_is_spare_only_if_the_model_leaves_one(machine):
    assert cores.has_spare_core(0) and not cores.has_spare_core(16)
    machine({"cpu.max": "200000 100000"})
    assert cores.has_spare_core(1) and not cores.has_spare_core(0)
