"""`copydesk.yaml` and the YAML reader, with files as people save them."""

from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from copydesk.config import Settings
from copydesk.config.parse import parse_settings
from copydesk.errors import BadInput, NewerFormat
from copydesk.util import yamlfile

CLEAN = """\
version: 1
posts: content/posts
timezone: Europe/Berlin
site:
  title: Gezeiten 潮
  url: https://blog.example/
  verify_timeout: 30
check:
  links: true
linkedin:
  mode: "off"
  version: "202611"
"""


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "\n\n# mine\n---\n" + CLEAN.rstrip(),
        CLEAN.replace('"', ""),
        CLEAN.replace('"off"', "False").replace("true", "Yes"),
        CLEAN.replace("site:", "Site:").replace("verify_timeout", "Verify-Timeout"),
        CLEAN.replace("Europe/Berlin", "europe/berlin"),
        CLEAN.replace("content/posts", ".\\content\\posts\\").replace("example/", "example"),
        CLEAN + "roles:\nfeeds:\n",
    ],
)
def test_another_spelling_gives_the_same_settings(saved):
    assert parse_settings(saved.encode()) == parse_settings(CLEAN.encode()) != Settings()


def test_values_that_yaml_would_retype_stay_as_typed():
    read = parse_settings(b"branch: 1.10\nsite: {title: No, language: no, author: 007}")
    assert (read.branch, read.site.title, read.site.language, read.site.author) == ("1.10", "No", "no", "007")


def test_an_empty_file_is_all_defaults():
    assert parse_settings(b"# nothing yet\n") == Settings()


@pytest.mark.parametrize(
    ("written", "line", "cause"),
    [
        (b"site:\n\ttitle: Tab", 2, "does not parse"),
        (b"branch: a\nbranch: b", 2, "given twice"),
        (b"branch: a\nBranch: b", 2, "given twice"),
        (b"\nposts: ../elsewhere", 2, "leaves it"),
        (b"timezone: Mars/Olympus", 1, "zone"),
        (b"check:\n  budget: many", 2, "whole number"),
        (b"site: builtin", 1, "`key: value`"),
        (b"site:\n  title: caf\xe9", 2, "not UTF-8"),
        ("branch: main".encode("utf-16"), 1, "not UTF-8"),
        (b"linkedin:\n  mode: api", 2, "copydesk login"),
        (b"remote: --upload-pack=x", 1, "plain name"),
    ],
)
def test_a_fault_is_named_at_its_line(written, line, cause):
    with pytest.raises(BadInput) as refusal:
        parse_settings(written)
    assert (refusal.value.file, refusal.value.line) == ("copydesk.yaml", line)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    "written",
    ["roles: {writer: {model: m, api_key_env: sk-SECRET}}", "site: {url: 'https://a:SECRET@b.example'}"],
)
def test_a_pasted_secret_is_not_repeated(written):
    with pytest.raises(BadInput) as refusal:
        parse_settings(written.encode())
    assert ("api_key_env" if "roles" in written else "site.url") in str(refusal.value)
    assert "SECRET" not in str(refusal.value)


def test_a_newer_version_is_refused_before_its_keys_are_judged():
    with pytest.raises(NewerFormat, match="Upgrade"):
        parse_settings(b"version: 3\nsurprise: 1")


TREES = st.recursive(
    st.text(),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=20), inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=150)
@given(TREES)
def test_what_is_dumped_is_read_back(value):
    assert yamlfile.load(yamlfile.dump({"key": value}), "file")[0] == {"key": value}


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"[]{}:,-?|>'\"#&*!%@\t\n\0 a", "---", ": ", "\n  ", "<<", "&a", "*a"])))
def test_any_text_is_read_or_refused(pieces):
    with suppress(BadInput):
        assert isinstance(parse_settings("".join(pieces).encode()), Settings)


SETTINGS = [
    *((name,) for name in Settings.__struct_fields__),
    *(
        (section, name)
        for section in Settings.__struct_fields__
        for name in getattr(getattr(Settings(), section), "__struct_fields__", ())
    ),
]
ODD = st.sampled_from(["http://[", "http://a:x/", "nan", "1e999", "'", "/", "..", "\0", "{", "-1", "x" * 300])


@settings(max_examples=400)
@given(st.sampled_from(SETTINGS), ODD | TREES)
@pytest.mark.ci
def test_any_value_of_any_setting_is_read_or_refused(key, value):
    for name in reversed(key):
        value = {name: value}
    with suppress(BadInput):
        assert isinstance(parse_settings(yaml.safe_dump(value).encode()), Settings)
