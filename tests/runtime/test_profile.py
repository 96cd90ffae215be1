"""Traces, tables and timelines."""

import json

import pytest
from harness import DEVICES, build_text, execute

SOURCE = """\
real :: field(1000)
field = 1
!$acc data copy(field)
do step = 1, 3
  !$acc parallel loop
  do i = 1, 1000
    field(i) = field(i) + i
  end do
end do
!$acc end data
end
"""
pytestmark = pytest.mark.parametrize("device", [name for name in DEVICES if name != "host"])


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return build_text(tmp_path_factory.mktemp("profile"), "a.acc.f90", SOURCE)


def test_silent_unless_asked(program, device):
    assert execute(program, device, XCUF_TRACE="0").stderr == ""


@pytest.mark.parametrize(
    ("setting", "launches", "transfers"),
    [("XCUF_TRACE=1", 3, 2), ("NVCOMPILER_ACC_NOTIFY=1", 3, 0), ("NV_ACC_NOTIFY=2", 0, 2)],
)
def test_trace(program, device, setting, launches, transfers):
    lines = execute(program, device, **dict([setting.split("=")])).stderr.splitlines()
    assert sum("a.acc.f90:5: launch" in line for line in lines) == launches
    assert sum("'field'" in line and "4000 bytes" in line for line in lines) == transfers


@pytest.mark.parametrize("name", ["XCUF_PROFILE", "NVCOMPILER_ACC_TIME", "NV_ACC_TIME"])
def test_table(program, device, name):
    rows = [line.split() for line in execute(program, device, **{name: "1"}).stderr.splitlines()]
    assert sorted((row[0], row[2]) for row in rows[2:]) == [("1", "4000")] * 2 + [("3", "0")]


def test_timeline(program, device):
    execute(program, device, XCUF_PROFILE="times.json")
    events = json.loads((program.parent / "times.json").read_text())[1:]
    assert [event["args"]["bytes"] for event in events] == [4000, 0, 0, 0, 4000]
    assert [event["ts"] for event in events] == sorted(event["ts"] for event in events)
    assert all(event["ph"] == "X" and event["dur"] >= 0 for event in events)
