import sys
from importlib import reload

from copydesk.checks import catalogue, rules
from copydesk.checks.rule import Rule
from copydesk.checks.run import rule_findings
from support.git import snapshot_of
from support.posts import BUILTIN, PATH

NEW_RULE = """
from copydesk.checks.rule import Rule

SHOUTING = Rule("shouting", "warning", "A paragraph is in capitals.")


def check_text(parsed):
    for line, passage in parsed.passages:
        if passage.isupper():
            yield SHOUTING.finding(parsed.post.path, line, "Use lower case.")
"""


def test_a_new_rule_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "shouting.py").write_text(NEW_RULE)
    snapshot = snapshot_of(tmp_path / "blog", {PATH: "---\ntitle: A\ncover: false\n---\nCalm.\n\nLOUD.\n"})
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    before = dict(vars(catalogue))
    try:
        monkeypatch.setitem(before["RULES"], "shouting", reload(catalogue).RULES["shouting"])
        found = rule_findings(snapshot, BUILTIN, "tides")
    finally:
        vars(catalogue).update(before)
        del sys.modules[f"{rules.__name__}.shouting"]
    assert ("shouting", "warning", 7) in [(one.rule, one.severity, one.line) for one in found]


def test_no_two_rules_share_a_name_and_no_check_function_is_misspelt():
    declared = [item for module in catalogue.MODULES for item in vars(module).items()]
    assert {value for _, value in declared if isinstance(value, Rule)} == set(catalogue.RULES.values())
    checks = {name for name, _ in declared if name.startswith("check")}
    assert checks == {"check_text", "check_files", "check_shares", "check_context"}
