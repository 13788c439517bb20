"""Runs the commands of the workflows from `init --ci`. Only `pip`, `gh` and actions are stood in for."""

import base64
import os
import re
import subprocess
import time
from functools import reduce

import httpx2
import yaml

from support.git import git, write

SOURCE = "git+https://forge.example/team/copydesk@" + "a" * 40

# GitHub Pages as its documentation describes it: a workflow's push builds nothing until it asks.
GH = """#!/bin/sh
case "$*" in
    *"-X POST repos/team/blog/pages/builds")
        git -C "$REMOTE" rev-parse gh-pages > "$WWW.built"
        rm -rf "$WWW" && git clone -q --branch gh-pages "$REMOTE" "$WWW" ;;
    *"repos/team/blog/pages/builds/latest "*) cat "$WWW.built" ;;
    *"repos/team/blog/pages "*)
        [ -z "$PAGES_OFF" ] && echo gh-pages || { echo '{"status":"404"}'; exit 1; } ;;
    *) exit 64 ;;
esac
"""


def evaluated(text, contexts):
    """As far as the workflows' `env` goes: dotted names, of which `||` takes the first that is set."""

    def value(name):
        return reduce(lambda found, key: (found or {}).get(key), name.split("."), contexts)

    return re.sub(
        r"\$\{\{ (.*?) \}\}", lambda m: str(next(filter(None, map(value, m[1].split(" || "))), "")), text
    )


class Runner:
    def __init__(self, folder, remote=None, **variables):
        self.folder, self.variables, self.runs = folder, variables, 0
        self.remote = remote or folder / "remote.git"
        write(folder, {"bin/gh": GH, "bin/pip": f'#!/bin/sh\nprintf "%s\\n" "$@" > "{folder}/installed"\n'})
        for program in (folder / "bin").iterdir():
            program.chmod(0o755)

    def run(self, steps, ref=None, **contexts):
        self.runs += 1
        self.work = self.folder / f"run-{self.runs}"
        self.work.mkdir()
        contexts = {"vars": {"COPYDESK_SOURCE": SOURCE}, "github": {"token": "t"}} | contexts
        # A runner has no Git identity, and only the secrets that a step names.
        machine = {name: value for name, value in os.environ.items() if not name.endswith("_TOKEN")}
        machine |= {
            "HOME": f"{self.work}-home",
            "PATH": f"{self.folder / 'bin'}{os.pathsep}{os.environ['PATH']}",
        }
        machine |= {"GITHUB_REPOSITORY": "team/blog", "REMOTE": str(self.remote)}
        for step in steps:
            if step.get("uses", "").startswith("actions/checkout@"):
                self.check_out(step["with"].get("ref", ref), step["with"]["fetch-depth"])
            elif "run" in step:
                env = {name: evaluated(value, contexts) for name, value in step.get("env", {}).items()}
                done = subprocess.run(
                    ["bash", "-e", "-c", step["run"]],
                    cwd=self.work,
                    env=machine | self.variables | env,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    text=True,
                    check=False,
                )
                if done.returncode:
                    break
        return done

    def run_on_gitlab(self, pipeline, job, ref, **variables):
        """One shell runs all of a job's lines."""
        script = "\n".join([*pipeline[".copydesk"]["before_script"], *pipeline[job]["script"]])
        env = pipeline[".copydesk"]["variables"] | {"COPYDESK_SOURCE": SOURCE} | variables
        checkout = {"uses": "actions/checkout@", "with": {"fetch-depth": 0}}
        return self.run([checkout, {"run": script, "env": env}], ref)

    def check_out(self, ref, depth):
        git(self.work, "init", "--quiet", "--template=")
        git(self.work, "remote", "add", "origin", self.remote.as_uri())
        git(self.work, "fetch", "--quiet", *([f"--depth={depth}"] if depth else []), "origin", ref)
        git(self.work, "checkout", "--quiet", "--detach", "FETCH_HEAD")


class GiteaRunner(Runner):
    """Signs on to a real Gitea, which decides what runs, from which commit, and with which secrets."""

    def __init__(self, folder, server, repository):
        super().__init__(folder)
        self.address, self.headers = f"{server.url}/api/actions/runner.v1.RunnerService", {}
        token = repository.call("admin", "POST", "/actions/runners/registration-token")["token"]
        known = self.call("Register", name="tests", token=token, labels=["ubuntu-latest"])["runner"]
        self.headers = {"x-runner-uuid": known["uuid"], "x-runner-token": known["token"]}

    def call(self, method, **body):
        answer = httpx2.post(f"{self.address}/{method}", json=body, headers=self.headers, trust_env=False)
        return answer.raise_for_status().json()

    def take(self, *names):
        """Run the jobs that Gitea hands out, which must be these, and give the result of each by its name."""
        waiting, results, deadline = list(names), {}, time.monotonic() + 300
        while waiting:
            assert time.monotonic() < deadline, f"Gitea did not start {waiting}"
            if not (task := self.call("FetchTask").get("task")):
                time.sleep(0.2)
                continue
            ((name, job),) = yaml.safe_load(base64.b64decode(task["workflowPayload"]))["jobs"].items()
            waiting.remove(name)
            context = task["context"]
            given = {"secrets": task.get("secrets"), "vars": task.get("vars")}
            results[name] = done = self.run(job["steps"], github=context, **given)
            result = "RESULT_FAILURE" if done.returncode else "RESULT_SUCCESS"
            self.call("UpdateTask", state={"id": task["id"], "result": result})
        return results
