import pytest

from copydesk.util import progress


@pytest.mark.parametrize(
    ("on_terminal", "flags", "is_shown"), [(True, [], True), (True, ["--json"], False), (False, [], False)]
)
def test_a_long_wait_is_counted_for_a_person_only(blog, monkeypatch, on_terminal, flags, is_shown):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "_EVERY", 0)
    monkeypatch.setattr(progress, "show", None)
    monkeypatch.setattr("copydesk_cli.render.output.is_terminal", lambda stream: on_terminal)
    blog.draft()
    said = blog.run("status", *flags).stderr
    assert said == ("\r\x1b[KReading posts: 0 of 1\r\x1b[K" if is_shown else "")
