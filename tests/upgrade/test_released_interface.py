"""Programs that were written against the release go on working."""

import json
import re
import shutil

import pytest

from support.blog import post_text
from support.feeds import days_ago, item, rss, served

pytestmark = pytest.mark.ci

COMMAND_TREE = """
import json, click
from copydesk_cli.main import main

def describe(command, path):
    context = click.Context(command, **command.context_settings)
    yield path, [parameter.to_info_dict() for parameter in command.get_params(context)]
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from describe(command.get_command(context, name), f"{path} {name}")

print(json.dumps(dict(describe(main, "copydesk")), default=str))
"""

SIGNATURES = """
import inspect, json, sys
import copydesk, copydesk.graph

def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[one.name, one.kind.name, one.default is one.empty] for one in found]

public = {"stage_of": copydesk.stage_of, "Workspace": copydesk.Workspace}
public |= {f"Workspace.{name}": getattr(copydesk.Workspace, name) for name in sys.argv[1:]}
for owner in ("StateGraph", "CompiledStateGraph"):
    for name, method in inspect.getmembers(getattr(copydesk.graph, owner), inspect.isfunction):
        if not name.startswith("_"):
            public[f"{owner}.{name}"] = method
print(json.dumps({
    "names": [f"{m.__name__}.{n}" for m in (copydesk, copydesk.graph) for n in m.__all__ if hasattr(m, n)],
    "stages": {stage.name: stage.value for stage in copydesk.Stage},
    "signatures": {name: parameters(function) for name, function in public.items()},
}))
"""

EVERY_MEMBER = """
import subprocess
from copydesk import CopydeskError, Workspace, stage_of

def show(value, names):
    print({name: getattr(value, name) for name in names.split()})

blog = Workspace.init("blog")
file = blog.new("Tides")
print(blog.new("Kilns", brief=True).relative_to(blog.root))
text = file.read_text()
file.write_text(text + "TODO: measure.\\n")
(result,) = blog.check(["tides"], tell=str)
show(result, "slug stage passed error")
finding = next(finding for finding in result.findings if finding.severity == "error")
show(finding, "rule severity file line")
assert finding.message
file.write_text(text + "Low water is at noon.\\n")
show(blog.advance(["tides"], budget=1, tell=str)[0], "slug stage passed error")
show(blog.propose("tides", waive=(), tell=str), "slug passed audience share")
print(blog.approve("tides", commit=True), sorted(map(str, dict(blog.rename("tides", "ebb")).items())))
for one in blog.standings():
    print(one.slug, sorted(one.hashes), stage_of(one.hashes, one.entry, one.record))
subprocess.run(["git", "push"], cwd=blog.root, check=True, capture_output=True)
published = blog.publish(["ebb"], tell=str)
show(published, "held")
(post,) = published.posts
show(post, "slug stage held url")
for row in (post, *Workspace(blog.root).status(fetch=True)):
    print(row.slug, row.stage, type(row.reason), type(row.next))
show(blog.status(["ebb"])[0], "title")
print(blog.withdraw("ebb"), blog.withdraw("ebb"), blog.stage("ebb"))
try:
    blog.stage("missing")
except CopydeskError as error:
    show(error, "file line exit_code")
    print(type(error.cause), type(error.fix))
"""


def assert_accepts_as_much(old, new, where):
    assert new["is_flag"] == old["is_flag"] if "is_flag" in old else "is_flag" not in new, where
    assert new["nargs"] in (old["nargs"], -1) and new["multiple"] >= old["multiple"], where
    assert new["required"] <= old["required"] and old["envvar"] in (None, new["envvar"]), where
    before, after = old["type"], new["type"]
    if after["param_type"] != "String":
        assert after["param_type"] == before["param_type"], where
        assert set(before.get("choices", ())) <= set(after.get("choices", ())), where
        assert after.get("min") is None or after["min"] <= before["min"], where
        assert after.get("max") is None or after["max"] >= before["max"], where


def test_every_command_flag_and_argument_is_still_accepted(released, upgraded):
    old_tree, new_tree = (json.loads(one.python(COMMAND_TREE)) for one in (released, upgraded))
    assert "copydesk hooks install" in old_tree and old_tree.keys() <= new_tree.keys()

    def by_spelling(parameters):
        arguments = [one for one in parameters if one["param_type_name"] == "argument"]
        options = [one for one in parameters if one not in arguments]
        flags = {flag: one for one in options for flag in one["opts"] + one["secondary_opts"]}
        return flags | {f"argument {place}": one for place, one in enumerate(arguments, 1)}

    for command, parameters in old_tree.items():
        old, new = by_spelling(parameters), by_spelling(new_tree[command])
        assert old.keys() <= new.keys(), command
        assert not [name for name in new.keys() - old.keys() if new[name]["required"]], command
        for name in old:
            assert_accepts_as_much(old[name], new[name], f"{command} {name}")


def keys_of(value, path=""):
    """Each path into a JSON value, and the type that is found there unless it is null."""
    found = {path} if value is None else {path, f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        return found.union(*(keys_of(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        return found.union(*(keys_of(inner, f"{path}[]") for inner in value))
    return found


def test_every_json_report_keeps_its_keys_and_exit_code(released, upgraded, tmp_path):
    commands = [
        *("status", "log tides", "gate", "doctor", "publish --dry-run", "publish", "check", "advance"),
        *("scan", "ideas", "eval cases.jsonl", "eval --seeded"),
    ]
    old = released.init(tmp_path / "old")
    with served() as site:
        feed = site.put(
            "/feed", rss(item("Kilns last longer", f"{site.url}/kilns", None, days_ago(1), "Why."))
        )
        old.configure(feeds=[feed, f"{site.url}/gone"], research={"allow_private": True})
        old.approved()
        old.git("push")
        # With the target's hooks off, a page and a share are left for `publish` to report.
        old.approved("ebb", body="The ebb runs for 6 hours.")
        old.git("-C", ".git/copydesk/local.git", "config", "core.hooksPath", "/dev/null")
        old.git("push")
        cases = [{"source": "It is 14.", "text": f"It is {n}.", "supported": n == 14} for n in (14, 41)]
        old.draft("faulty", body="TODO: measure.")
        old.commit({"cases.jsonl": "\n".join(map(json.dumps, cases)), "content/posts/new.md": post_text()})
        new = upgraded.open(shutil.copytree(old.root, tmp_path / "new", symlinks=True))

        for command in commands:
            before, after = (blog.run(*command.split(), "--json") for blog in (old, new))
            promised = keys_of(json.loads(before.stdout))
            assert any("[]." in key for key in promised), f"{command} reported nothing to compare"
            assert promised - keys_of(json.loads(after.stdout)) == set(), command
            assert after.exit_code == before.exit_code, after.output


@pytest.mark.parametrize("page", ["api.md", "graph.md"])
def test_the_released_manuals_example_prints_what_it_said(upgraded, released_source, tmp_path, page):
    manual = (released_source / "docs" / page).read_text()
    program, printed = (re.search(f"```{kind}\n(.*?)```", manual, re.S)[1] for kind in ("python", "text"))
    assert upgraded.python(program, cwd=tmp_path) == printed


def test_every_documented_member_gives_what_it_gave(released, upgraded, tmp_path_factory):
    old, new = (one.python(EVERY_MEMBER, cwd=tmp_path_factory.mktemp("api")) for one in (released, upgraded))
    assert "ebb published" in old and new == old


def test_the_public_names_take_the_arguments_that_they_took(released, upgraded, released_source):
    manuals = "".join((released_source / "docs" / page).read_text() for page in ("api.md", "graph.md"))
    members = re.findall(r"^\| `(?:Workspace\.)?(\w+)\(", (released_source / "docs/api.md").read_text(), re.M)
    old, new = (json.loads(one.python(SIGNATURES, *members)) for one in (released, upgraded))
    assert {"init", "publish"} < set(members) and "copydesk.graph.FileSaver" in old["names"]
    assert set(old["names"]) <= set(new["names"]) and new["stages"] == old["stages"]

    for name, before in old["signatures"].items():
        if name.rpartition(".")[2] + "(" not in manuals:
            continue
        after = new["signatures"][name]
        in_order = [[one[0] for one in side if one[1] != "KEYWORD_ONLY"] for side in (before, after)]
        needed = [{one[0] for one in side if one[2] and "VAR" not in one[1]} for side in (before, after)]
        assert in_order[1][: len(in_order[0])] == in_order[0], name
        assert {one[0] for one in before} <= {one[0] for one in after} and needed[1] <= needed[0], name
