"""From signing in to a first share, against a server that repeats the token in every complaint."""

import json
import subprocess

from copydesk.channels.linkedin import token
from copydesk.net.loopback import Response
from support.linkedin import SECRET


def echo(status):
    body = json.dumps({"status": status, "message": f"Bad header: Bearer {SECRET}"})
    return Response(status, body.encode(), {"Content-Type": "application/json", "x-li-uuid": SECRET})


def test_the_token_is_in_no_output_file_commit_or_ledger(public, monkeypatch, tmp_path):
    blog, linkedin, said = public.blog, public.linkedin, []

    def run(*args, stdin=None):
        said.append(blog.run(*args, stdin=stdin).output)

    monkeypatch.delenv(token.VARIABLE)
    run("login", "--token", stdin=SECRET)
    linkedin.fail("userinfo", echo(401))
    run("doctor")
    public.pushed()
    run("publish", "--dry-run")
    for endpoint, status in [("upload", 401), ("share", 401), ("share", 500), ("comment", 403)]:
        linkedin.fail(endpoint, echo(status))
        run("publish")
        for command in (["status"], ["log", "tides"], ["reconcile", "tides"], ["doctor", "--json"]):
            run(*command)
        run("reconcile", "tides", "--not-posted")
    run("publish", "--json")

    assert blog.stage() == "published" and sum("Bearer [hidden]" in output for output in said) >= 10
    everything = ["git", "cat-file", "--batch", "--batch-all-objects"]
    objects = [subprocess.check_output(everything, cwd=folder) for folder in (blog.root, public.remote)]
    assert all(b"Bearer [hidden]" in stored for stored in objects)
    files = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    for data in (*objects, *files, "".join(said).encode()):
        assert SECRET[:12].encode() not in data and SECRET[-12:].encode() not in data
    assert SECRET in token.path().read_text()
