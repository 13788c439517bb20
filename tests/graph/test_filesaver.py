import json
import signal
import subprocess
import sys
from collections import OrderedDict, namedtuple
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from http import HTTPStatus
from pathlib import Path
from typing import TypedDict
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from copydesk.errors import BadInput
from copydesk.graph import START, FileSaver, StateGraph


class State(TypedDict):
    value: object


def echo(folder):
    graph = StateGraph(State).add_node("echo", lambda state: state).add_edge(START, "echo")
    return graph.compile(FileSaver(folder))


def thread(name="t"):
    return {"configurable": {"thread_id": name}}


ZONES = st.sampled_from([None, UTC, ZoneInfo("Europe/Oslo"), timezone(timedelta(hours=-3), "Home")])
LEAVES = st.one_of(
    *map(st.from_type, [type(None), bool, int, float, str, bytes, timedelta]),
    st.dates(),
    st.datetimes(timezones=ZONES),
    st.times(timezones=ZONES),
    st.decimals(allow_nan=False),
    st.uuids(),
)
VALUES = st.recursive(
    LEAVES,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(LEAVES, inner),
    max_leaves=8,
)


@settings(max_examples=60)
@given(VALUES)
@example({"$tuple": [1], "plain": {"$": ()}})
@example([{1}, frozenset({(2, b"\xff")}), {(1, 2): 2**80, None: -0.0}, Path("a/b"), "\udc80 日本語"])
@example([float("nan"), float("-inf"), datetime(2026, 10, 25, 2, 30, fold=1, tzinfo=ZoneInfo("Europe/Oslo"))])
def test_a_value_comes_back_as_it_went_in(tmp_path_factory, value):
    folder = tmp_path_factory.mktemp("runs")
    echo(folder).invoke({"value": value}, thread())
    assert repr(echo(folder).get_state(thread()).values["value"]) == repr(value)


def holds_itself():
    loop = []
    loop.append(loop)
    return loop


@pytest.mark.parametrize(
    "value",
    [
        HTTPStatus.OK,
        OrderedDict(a=1),
        namedtuple("Point", "x")(1),
        {object(): 1},
        datetime(2026, 1, 1, tzinfo=tzinfo()),
        holds_itself(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_that_would_come_back_changed_is_refused(tmp_path, value):
    with pytest.raises(TypeError, match="cannot save the key 'value'"):
        echo(tmp_path).invoke({"value": value}, thread())
    assert not any(tmp_path.iterdir())


def test_any_thread_ids_stay_apart_and_inside_the_folder_when_run_at_once(tmp_path):
    ids = ["", ".", "..", "../up", "a/b", "a_b", "A_B", "CON", "nul\0", "é", "e\u0301", "\ud800", "x" * 999]
    graph = echo(tmp_path / "runs")
    with ThreadPoolExecutor(len(ids)) as pool:
        list(pool.map(lambda id: graph.invoke({"value": id}, thread(id)), ids))
    assert [graph.get_state(thread(id)).values["value"] for id in ids] == ids
    assert list(tmp_path.iterdir()) == [tmp_path / "runs"]
    assert len({folder.name.lower() for folder in (tmp_path / "runs").iterdir()}) == len(ids)
    for id in [*ids, "never run"]:
        graph.checkpointer.delete_thread(id)
    assert not any((tmp_path / "runs").iterdir())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 2}', "Upgrade Copydesk"),
        ("", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1}', "damaged"),
        ('{"version": 1, "values": {"value": {"$pickle": ""}}}', "damaged"),
    ],
)
def test_an_unreadable_checkpoint_is_refused_by_name(tmp_path, content, message):
    echo(tmp_path).invoke({"value": 1}, thread())
    latest = max(tmp_path.glob("*/*.json"))
    latest.write_text(content)
    with pytest.raises(BadInput, match=message) as refusal:
        echo(tmp_path).invoke(None, thread())
    assert refusal.value.file == str(latest)


def test_a_checkpoint_of_version_1_is_resumed(tmp_path):
    folder = tmp_path / "t-e3b98a4da31a127d4bde"
    folder.mkdir()
    saved = {"version": 1, "id": "0000000002-0badcafe", "parent": None, "created_at": 0, "source": "loop"}
    saved |= {"step": 0, "values": {"value": {"$tuple": [1]}}, "input": {}}
    saved |= {"ready": ["echo"], "arrived": {}, "last": [START]}
    (folder / "0000000002-0badcafe.json").write_text(json.dumps(saved))
    assert list(echo(tmp_path).stream(None, thread())) == [{"echo": {"value": (1,)}}]


KILLED_MID_WRITE = """
import os, signal, sys
from typing import TypedDict
from copydesk.graph import START, FileSaver, StateGraph

renames = iter(range(1, 99))

def die(event, args):
    if event == "os.rename" and next(renames) == int(sys.argv[1]):
        os.truncate(args[0], 10)
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(die)
graph = StateGraph(TypedDict("State", {"value": object})).add_node("echo", lambda state: state)
graph = graph.add_edge(START, "echo").compile(FileSaver("."))
graph.invoke({"value": 1}, {"configurable": {"thread_id": "t"}})
"""


@pytest.mark.parametrize("write", [2, 3, 4, 5])
def test_a_kill_during_any_write_leaves_a_run_that_resumes(tmp_path, write):
    killed = subprocess.run([sys.executable, "-c", KILLED_MID_WRITE, str(write)], cwd=tmp_path, check=False)
    assert killed.returncode == -signal.SIGKILL
    graph = echo(tmp_path)
    assert graph.get_state(thread()).next
    assert graph.invoke(None, thread()) == {"value": 1}
    assert graph.get_state(thread()).next == ()
