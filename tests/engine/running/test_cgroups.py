"""The defaults for memory and threads, under control groups that are only folders."""

import os
from types import SimpleNamespace

import psutil
import pytest

from tilewright._engine.running import cgroups
from tilewright._engine.running.memory import table_budget
from tilewright._engine.running.settings import checked

V1_MEMORY, V1_CPU = "cgroup cgroup rw,memory", "cgroup cgroup rw,cpu,cpuacct"
V2 = "cgroup2 cgroup2 rw"
MB = 10**6


@pytest.fixture
def enter(tmp_path, monkeypatch):
    """Be in a group, on a machine with 16 cores and 10,000 MB free."""

    def enter(group, kind, files, root="/"):
        point = tmp_path / "the groups"
        for name, text in files.items():
            (point / name).parent.mkdir(parents=True, exist_ok=True)
            (point / name).write_text(f"{text}\n")
        escaped = str(point).replace(" ", r"\040")
        mounts = f"1 0 8:1 / / rw - ext4 /dev/a rw\n2 1 0:9 {root} {escaped} rw shared:4 - {kind}\n"
        (tmp_path / "mountinfo").write_text(mounts)
        (tmp_path / "cgroup").write_text(f"7:cpuset:/other\n{group}\n")
        return point

    monkeypatch.setattr(cgroups, "_PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10_000 * MB))
    return enter


@pytest.mark.parametrize("tight", ["a/b/", "a/", ""])
@pytest.mark.parametrize(
    ("group", "kind", "limit", "usage", "cache"),
    [
        ("0::/a/b", V2, "max", "current", "inactive_file"),
        ("0::/a/b", V2, "high", "current", "inactive_file"),
        ("4:memory:/a/b", V1_MEMORY, "limit_in_bytes", "usage_in_bytes", "total_inactive_file"),
    ],
)
def test_the_group_with_the_least_room_decides(enter, tight, group, kind, limit, usage, cache):
    files = {f"other/memory.{limit}": MB}
    for folder in ["a/b/", "a/", ""]:
        files[f"{folder}memory.{limit}"] = (900 if folder == tight else 800) * MB
        files[f"{folder}memory.{usage}"] = (700 if folder == tight else 100) * MB
        files[f"{folder}memory.stat"] = f"active_file 5\n{cache} {50 * MB}"
    point = enter(group, kind, files)
    assert table_budget(None) == 0.6 * 250 * MB
    assert table_budget(10**12) == 0.75 * 250 * MB
    (point / f"{tight}memory.{usage}").write_text(f"{2000 * MB}\n")
    assert table_budget(None) == 0


@pytest.mark.parametrize(
    ("group", "kind", "files", "threads"),
    [
        ("0::/a/b", V2, {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/a/b", V2, {"a/b/cpu.max": "1000 100000", "cpu.max": "400000 100000"}, 1),
        ("0::/a", V2, {"a/cpu.max": "6400000 100000", "other/cpu.max": "1 1"}, 16),
        ("1:cpu,cpuacct:/a/b", V1_CPU, {"a/cpu.cfs_quota_us": 100, "a/cpu.cfs_period_us": 50}, 2),
        ("1:cpu,cpuacct:/a", V1_CPU, {"a/cpu.cfs_quota_us": -1, "a/cpu.cfs_period_us": 50}, 16),
    ],
)
def test_a_quota_bounds_the_default_threads(enter, group, kind, files, threads):
    enter(group, kind, files)
    assert (checked().threads, checked(threads=20).threads) == (threads, 20)


@pytest.mark.parametrize(("group", "threads"), [("/box/7/job", 2), ("/box/7", 4), ("/", 4)])
def test_a_container_sees_only_its_own_subtree(enter, group, threads):
    enter(f"0::{group}", V2, {"cpu.max": "4 1", "job/cpu.max": "2 1"}, root="/box/7")
    assert checked().threads == threads


@pytest.mark.parametrize("text", [None, "max", "", "1 0", str(2**63 - 4096)])
def test_no_limit_and_no_groups(enter, text):
    if text is not None:
        enter("0::/", V2, dict.fromkeys(["memory.max", "cpu.max"], text))
    assert (table_budget(None), checked().threads) == (6000 * MB, 16)
