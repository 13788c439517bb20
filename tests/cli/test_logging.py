import json
import re
import tempfile
from pathlib import Path

from click.testing import CliRunner

from copydesk.config import Role
from copydesk.models import chat
from copydesk.net import client, loopback
from copydesk.repo.git import open_repo
from copydesk.util import log
from copydesk_cli.main import main


def copydesk(blog, monkeypatch, *arguments):
    monkeypatch.chdir(blog.root)
    return CliRunner().invoke(main, arguments)


def test_the_log_goes_to_standard_error_and_only_when_it_is_asked_for(blog, monkeypatch, tmp_path):
    def status(*arguments):
        done = copydesk(blog, monkeypatch, *arguments)
        assert done.exit_code == 0 and "posts" in json.loads(done.stdout)
        return done.stderr

    git_line = re.compile(r"git rev-parse .* \(exit 0, \d+ ms\)")
    assert git_line.search(status("--verbose", "status", "--json"))
    assert git_line.search(status("status", "--json", "--verbose"))
    assert status("status", "--json") == ""
    for value, logs in [("1", True), ("DEBUG", True), ("0", False)]:
        monkeypatch.setenv("COPYDESK_LOG", value)
        assert bool(git_line.search(status("status", "--json"))) == logs
        assert not (blog.root / value).exists()
    monkeypatch.setenv("COPYDESK_LOG", str(tmp_path / "missing" / "log"))
    assert status("status", "--json").count("cannot be written") == 1


def test_hooks_append_to_the_log_file_and_otherwise_do_without_logging(blog, monkeypatch, tmp_path):
    blog.approved()
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPROFILEIMPORTTIME", "1")
        loaded = {line.rpartition("|")[2].strip() for line in blog.push("--dry-run").stdout.splitlines()}
        assert "copydesk.util.log" in loaded and "logging" not in loaded
    monkeypatch.setenv("COPYDESK_LOG", str(file := tmp_path / "copydesk.log"))
    blog.push()
    said = file.read_text()
    assert all(f"command {hook}" in said for hook in ("pre-push", "pre-receive", "post-receive"))
    assert re.search(r"graph step \w+ \(done, \d+ ms\)", said)
    assert re.search(r"POST http://\S+/rest/posts \(201, \d+ ms\)", said)


def test_a_crash_leaves_a_report_and_no_log_holds_a_secret(blog, monkeypatch, tmp_path):
    secrets = ["bearer-value", "hunter2", "query-value", "9f8e7d6c5b4a39281706", "hook/path", "key-value"]
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(log, "secrets", set())
    monkeypatch.setenv("MODEL", "key-value")
    completion = json.dumps({"choices": [{"message": {"content": "Yes"}, "finish_reason": "stop"}]}).encode()

    def crash():
        open_repo(blog.root).ask("check-ref-format", "https://ada:hunter2@forge.example/blog\x1b[2J\nforged")
        with loopback.serving(lambda _: loopback.Response(200, completion)) as url:
            client.send(
                "GET", f"{url}/{secrets[3]}.rss?k=query-value", {"Authorization": "Bearer bearer-value"}
            )
            chat.complete("writer", Role(model="small", base_url=url, api_key_env="MODEL"), [], None)
        log.hide("https://chat.example/hook/path")
        raise KeyError("bearer-value key-value https://chat.example/hook/path")

    monkeypatch.setattr("copydesk_cli.branch_option.Workspace", crash)
    done = copydesk(blog, monkeypatch, "--verbose", "status")
    file = Path(re.search(r"Send this log with your report: (.*)", done.stderr)[1])
    assert done.exit_code == 3 and file.parent == tmp_path
    assert re.match(r"Copydesk \d.*\nCommand: status\n", file.read_text())
    for said in (file.read_text(), done.stderr):
        assert all(part in said for part in ("forge.example/blog", "?k=***", "for the writer (", "KeyError"))
        assert [text for text in (*secrets, "\x1b", "\nforged") if text in said] == []
