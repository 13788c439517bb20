"""The workflows: linted, and their own commands run as a runner would run them."""

import json
import os
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
import yaml

from copydesk.setup import workflows as setup
from support.blog import Blog, post_text
from support.existing import live_site
from support.git import git, write
from support.linkedin import SECRET
from support.runners import SOURCE, Runner

TIDES = {"content/posts/tides.md": post_text(date="2024-05-04")}


def steps_of(root, name):
    return yaml.safe_load((root / f".github/workflows/copydesk-{name}.yml").read_text())["jobs"][name][
        "steps"
    ]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_the_workflows_pass_actionlint(blog, tmp_path):
    blog.configure(version=2, channels={"bluesky": {"account": "ada.example"}})
    for one in (blog, live_site(tmp_path)):
        one.ok("init", "--ci", "gitea")
        one.ok("init", "--ci", "github")
        written = sorted(one.root.glob(".git*/workflows/*"))
        assert len(written) >= 8
        done = subprocess.run(
            ["actionlint", *written], cwd=one.root, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr


def test_the_workflows_hold_no_path_of_this_machine_and_no_expression_in_a_shell_line(blog):
    assert ("COPYDESK_SOURCE" in blog.ok("init", "--ci", "github")) == (not setup.installed_from())
    gate, publish = (blog.read(f".github/workflows/copydesk-{name}.yml") for name in ("gate", "publish"))
    for place in (sys.prefix, blog.root, Path(__file__).parents[2], "file:"):
        assert str(place) not in gate + publish
    steps = [*steps_of(blog.root, "gate"), *steps_of(blog.root, "publish")]
    scripts = [step["run"] for step in steps if "run" in step]
    assert scripts and not any("${{" in script for script in scripts)
    assert "secrets" not in gate and yaml.safe_load(gate)["permissions"] == {"contents": "read"}
    blog.commit({".github/workflows/copydesk-gate.yml": "# Mine\n"})
    assert "Left .github/workflows/copydesk-gate.yml as it is" in blog.ok("init", "--ci", "github")
    assert blog.read(".github/workflows/copydesk-gate.yml") == "# Mine\n"


def test_only_the_publish_step_gets_the_channels_secrets_and_a_later_channel_is_told_its_lines(blog):
    blog.configure(version=2, channels={"team-chat": {"kind": "slack", "account": "news"}})
    assert "needs these lines" not in blog.ok("init", "--ci", "github")
    *others, publish = [*steps_of(blog.root, "gate"), *steps_of(blog.root, "publish")]
    for name in ("COPYDESK_TEAM_CHAT_TOKEN", "COPYDESK_TEAM_CHAT_URL", "COPYDESK_DEPLOY_URL"):
        assert publish["env"][name] == f"${{{{ secrets.{name} }}}}"
    assert "secrets." not in str(others)
    blog.configure(channels={"bluesky": {"account": "ada.example"}})
    told = blog.ok("init", "--ci", "github")
    assert "COPYDESK_BLUESKY_TOKEN: ${{ secrets.COPYDESK_BLUESKY_TOKEN }}" in told and "TEAM_CHAT" not in told


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://me:token@forge.example/c.git", "git+https://forge.example/c.git@abc"),
        ("ssh://git@forge.example:2222/c.git", "git+https://forge.example/c.git@abc"),
        ("https://files.example/c.whl?key=token", "https://files.example/c.whl"),
        ("file://localhost/home/me/c.git", None),
        ("http://127.0.0.1:8000/c.whl", None),
        (None, None),
    ],
)
def test_the_source_is_one_that_a_runner_can_reach_and_holds_no_token(monkeypatch, url, expected):
    origin = {"url": url} | ({"vcs_info": {"vcs": "git", "commit_id": "abc"}} if ".git" in str(url) else {})
    installed = SimpleNamespace(read_text=lambda name: url and json.dumps(origin))
    monkeypatch.setattr(setup, "distribution", lambda name: installed)
    assert setup.installed_from() == expected


@pytest.mark.parametrize("origin", [SOURCE, None])
def test_copydesk_is_installed_from_a_url_or_not_at_all(blog, tmp_path, monkeypatch, origin):
    monkeypatch.setattr(setup, "installed_from", lambda: origin)
    blog.ok("init", "--ci", "github")
    runner, installed = Runner(tmp_path), tmp_path / "installed"
    install = [step for step in steps_of(blog.root, "gate") if step.get("name") == "Install Copydesk"]
    wheel = "https://files.example/c.whl"
    for variable, expected in (("", origin), ("copydesk", None), (wheel, wheel)):
        installed.unlink(missing_ok=True)
        done = runner.run(install, vars={"COPYDESK_SOURCE": variable})
        if expected:
            assert (done.returncode, installed.read_text().split()[-1]) == (0, expected)
        else:
            assert done.returncode and "COPYDESK_SOURCE" in done.stdout and not installed.exists()


@pytest.mark.ci
def test_the_check_judges_a_pull_request_as_it_would_be_merged(tmp_path):
    site, runner = live_site(tmp_path), Runner(tmp_path)
    site.ok("init", "--ci", "github")
    site.ok("ledger", "init")
    site.git("branch", "proposal")
    # The branch moves on after the pull request has left it, and even gains what the gate would refuse.
    site.commit({"content/posts/slipped.md": post_text()})
    site.git("push", "--no-verify")

    def checked():
        site.git("switch", "--detach", "main")
        site.git("merge", "--no-ff", "--no-edit", "proposal")
        site.git("push", "--force", "origin", "HEAD:refs/pull/1/merge")
        site.git("switch", "proposal")
        return runner.run(steps_of(site.root, "gate"), "refs/pull/1/merge")

    site.git("switch", "proposal")
    site.commit(TIDES)
    site.configure(site={"kind": "builtin", "generator": None})
    done = checked()
    assert done.returncode == 1 and "::error file=content/posts/tides.md,line=1,title=gate::" in done.stdout
    site.git("revert", "--no-edit", "HEAD")
    site.ok("approve", "tides", "--yes")
    done = checked()
    assert done.returncode == 0 and "tides: approved" in done.stdout and "slipped" not in done.stdout
    assert runner.run(steps_of(site.root, "publish"), "main").returncode == 0


@pytest.mark.ci
def test_the_check_sees_a_withdrawal_whose_entry_was_deleted_long_ago(tmp_path):
    site, runner, kelp = (
        live_site(tmp_path),
        Runner(tmp_path),
        ("content/posts/kelp.md", "_desk/manifest/kelp.yaml"),
    )
    site.ok("init", "--ci", "github")
    approved = {path: site.read(path) for path in kelp}
    site.ok("withdraw", "kelp")
    site.commit(dict.fromkeys(kelp))
    site.commit(approved)
    site.git("push", "--no-verify", "origin", "HEAD:refs/pull/1/merge")
    *_, checkout, gate = steps_of(site.root, "gate")
    done = runner.run([checkout, gate], "refs/pull/1/merge")
    assert done.returncode == 1 and "no longer counts" in done.stdout and "shallow" not in done.stdout
    shallow = checkout | {"with": {"fetch-depth": 2}}
    assert "`fetch-depth: 0`" in runner.run([shallow, gate], "refs/pull/1/merge").stdout


@pytest.mark.ci
def test_the_gitlab_jobs_gate_and_publish(public, tmp_path):
    blog, runner = public.blog, Runner(tmp_path, LINKEDIN_ACCESS_TOKEN=SECRET)
    blog.ok("init", "--ci", "gitlab")

    def run(job, ref):
        return runner.run_on_gitlab(yaml.safe_load(blog.read(".gitlab-ci.yml")), f"copydesk-{job}", ref)

    blog.git("branch", "proposal")
    public.pushed()
    assert (run("publish", "main").returncode, public.sent()) == (0, (1, 1))
    blog.git("switch", "proposal")
    blog.commit({"content/posts/eels.md": post_text()})
    blog.git("push", "origin", "proposal")
    done = run("gate", "proposal")
    assert done.returncode == 0 and "eels: not approved" in done.stdout and "tides" not in done.stdout
    blog.git("merge", "--no-edit", "main")
    blog.commit({"content/posts/tides.md": post_text("Changed")})
    blog.git("push", "origin", "proposal")
    done = run("gate", "proposal")
    assert done.returncode == 1 and "refused tides" in done.stdout
    (finding, *_) = json.loads((runner.work / "copydesk-findings.json").read_text())
    assert (finding["check_name"], finding["location"]["path"]) == ("gate", "content/posts/tides.md")


def test_a_gitlab_sites_own_pipeline_is_kept_and_ours_fits_gitlabs_schema(blog):
    blog.commit({".gitlab-ci.yml": "pages: {script: [hugo]}\n"})
    assert "include: .gitlab/copydesk.yml" in blog.ok("init", "--ci", "gitlab")
    assert blog.read(".gitlab-ci.yml") == "pages: {script: [hugo]}\n"
    schema = json.loads(
        files("check_jsonschema").joinpath("builtin_schemas/vendor/gitlab-ci.json").read_text()
    )
    jsonschema.Draft7Validator(schema).validate(yaml.safe_load(blog.read(".gitlab/copydesk.yml")))


def test_on_gitea_a_sites_borrowed_github_workflows_keep_running(blog):
    blog.commit({".github/workflows/deploy.yml": "on: push\n"})
    assert "Wrote .github/workflows/copydesk-review.yml" in blog.ok("init", "--ci", "gitea")
    assert not (blog.root / ".gitea").exists()


@pytest.mark.parametrize("forge", ["github", "gitea"])
def test_no_job_with_a_secret_runs_a_pull_requests_code_or_its_copy_of_a_workflow(blog, forge):
    blog.ok("init", "--ci", forge)
    trusted = {"pull_request_target", "workflow_run", "workflow_dispatch", "push", "schedule"}
    with_secrets = [file for file in blog.root.glob(".git*/workflows/*") if "secrets." in file.read_text()]
    assert {file.stem for file in with_secrets} == {"copydesk-review", "copydesk-publish"}
    for workflow in (yaml.safe_load(file.read_text()) for file in with_secrets):
        events = workflow[True]  # YAML reads `on` as true
        assert events.keys() <= trusted and events.get("push", {"branches": ["main"]}) == {
            "branches": ["main"]
        }
        for step in (step for job in workflow["jobs"].values() for step in job["steps"]):
            assert step.get("with", {}).get("ref", "main") == "main"
            assert "${{" not in step.get("run", "") and "refs/pull" not in step.get("run", "")


def test_on_github_a_push_wakes_the_report_with_no_event_that_a_public_repository_blocks(blog):
    blog.ok("init", "--ci", "github")
    waker, review = (
        yaml.safe_load(blog.read(f".github/workflows/copydesk-{name}.yml")) for name in ("reviewed", "review")
    )
    assert waker[True] == {"pull_request": {"branches": ["main"]}, "pull_request_review": None}
    assert review[True].keys() == {"workflow_run", "workflow_dispatch"}
    assert review[True]["workflow_run"]["workflows"] == [waker["name"]]


def test_on_gitlab_the_bot_pushes_whichever_way_the_runner_supplies_its_own_token(blog, tmp_path):
    blog.ok("init", "--ci", "gitlab")
    *lines, _ = yaml.safe_load(blog.read(".gitlab-ci.yml"))["copydesk-review"]["script"]
    server = "https://git.example"
    blog.git("remote", "add", "origin", f"{server}/team/blog.git")
    runners = f'[url "https://gitlab-ci-token:job@git.example"]\ninsteadOf = {server}\n'
    runners += f'[credential "{server}"]\nhelper = "!echo password=job #"\n'
    write(tmp_path, {"runner.conf": runners, "event": '{"object_attributes": {"iid": 7}}'})
    blog.git("config", "include.path", tmp_path / "runner.conf")
    ask = 'echo "number=$PULL_REQUEST"; echo "url=$(git remote get-url origin)" | git credential fill'
    given = {"CI_PROJECT_URL": f"{server}/team/blog", "COPYDESK_FORGE_TOKEN": "bot"}
    env = os.environ | given | {"TRIGGER_PAYLOAD": str(tmp_path / "event")}
    said = subprocess.check_output(
        ["bash", "-ec", "\n".join([*lines, ask])], cwd=blog.root, env=env, text=True
    )
    assert {"number=7", "host=git.example", "password=bot"} <= set(said.split())


def test_gitlab_gates_whichever_kind_of_pipeline_the_site_allows(blog):
    blog.ok("init", "--ci", "gitlab")
    gate = yaml.safe_load(blog.read(".gitlab-ci.yml"))["copydesk-gate"]

    def runs_with(**variables):
        """GitLab's conditions, as far as the job uses them, read the same in Bash."""
        script = " || ".join(f"[[ {rule['if']} ]]" for rule in gate["rules"])
        return subprocess.run(["bash", "-c", script], env=os.environ | variables, check=False).returncode == 0

    assert runs_with(CI_COMMIT_BRANCH="proposal") and runs_with(CI_MERGE_REQUEST_TARGET_BRANCH_NAME="main")
    assert not runs_with(CI_COMMIT_BRANCH="main") and not runs_with(CI_COMMIT_TAG="v1")


@pytest.mark.ci
def test_the_audit_workflow_stops_a_build_that_holds_a_draft(tmp_path):
    site = live_site(tmp_path)
    site.ok("init", "--ci", "github")
    site.git("push", "--no-verify")
    pages = {"2021/kelp/index.html": "Kelp", "2022/eels/index.html": "Eels"}
    for name, more in (("clean", {}), ("leaky", {"index.xml": "<p>Low water is at noon.</p>"})):
        write(tmp_path / f"{name}-build", pages | more)
        (tmp_path / name / "site").mkdir(parents=True)
        shutil.make_archive(tmp_path / name / "site/artifact", "tar", tmp_path / f"{name}-build")
    runner, steps = Runner(tmp_path), steps_of(site.root, "audit")
    for name, code in (("clean", 0), ("leaky", 1)):
        runner.variables["RUNNER_TEMP"] = str(tmp_path / name)
        done = runner.run(steps, "main", inputs={"artifact": "github-pages"})
        assert done.returncode == code and ("someday" in done.stdout) == bool(code), done.stdout


def test_the_steps_from_the_rehearsal_to_pages_come_in_an_order_that_works(blog):
    said = blog.ok("init", "--ci", "github")
    steps = (
        "git remote add",
        "gh-pages",
        "ledger init",
        "git push --set-upstream origin main",
        "Pages serve",
    )
    assert sorted(steps, key=said.index) == list(steps)


@pytest.mark.ci
def test_a_builtin_blog_goes_live_on_pages_while_the_publisher_waits(public, tmp_path):
    blog, runner = public.blog, Runner(tmp_path, WWW=str(public.host.folder))
    blog.configure(site={"output": None, "branch": "gh-pages", "verify_timeout": 60})
    blog.ok("init", "--ci", "github")
    public.pushed()
    steps = steps_of(blog.root, "publish")
    done = runner.run(steps, "main", secrets={"LINKEDIN_ACCESS_TOKEN": SECRET})
    assert done.returncode == 0, done.stdout
    assert public.page() and public.sent() == (1, 1)

    blog.ok("withdraw", "tides")
    blog.git("push", "--no-verify")
    assert runner.run(steps, "main").returncode == 0
    assert (public.page(), public.sent()) == (None, (1, 1))


@pytest.mark.ci
def test_without_pages_the_job_ends_as_the_publisher_does(public, tmp_path):
    blog = public.blog
    blog.configure(site={"output": None, "branch": "gh-pages"})
    blog.ok("init", "--ci", "github")
    public.pushed()
    done = Runner(tmp_path, PAGES_OFF="1").run(steps_of(blog.root, "publish"), "main")
    assert done.returncode == 1 and "serves no branch" in done.stdout and "blog-only" in done.stdout
    assert public.sent() == (0, 0)


@pytest.mark.skipif(not shutil.which("pre-commit", path=Path(sys.executable).parent), reason="no pre-commit")
@pytest.mark.ci
def test_under_pre_commit_only_the_publishing_branch_is_gated(tmp_path):
    site = live_site(tmp_path)
    site.ok("init")
    site.ok("hooks", "uninstall")
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    # The copy under test stands in for the one that pre-commit would download.
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    site.commit({".pre-commit-config.yaml": yaml.safe_dump(config), **TIDES})
    subprocess.run(["pre-commit", "install", "--hook-type=pre-push"], cwd=site.root, check=True)
    site.git("push", "origin", "HEAD:idea")
    assert "refused tides" in site.push().stdout

    # Here pre-commit's own base would be the commit that is on `idea` already.
    git(tmp_path, "clone", "--quiet", "remote.git", "mate")
    Blog(tmp_path / "mate").commit({"README": "Ours"})
    git(tmp_path / "mate", "push")
    site.commit({"NOTES": "Mine"})
    assert "refused tides" in site.push("--force").stdout
    site.ok("approve", "tides", "--yes")
    assert "tides: approved" in site.git("push", "--force")
