"""A real `git push`, whose processes a hook on the remote kills at a chosen moment."""

import os
import shlex
import signal
import subprocess
import time

# Each mishap's hook, and what that does. Its parent is the remote's `git receive-pack`.
_HOOKS = {
    "git killed": ("pre-receive", "kill -9 $PUSHER $PPID"),
    "git killed and lands late": ("pre-receive", 'exec < "$HOOKS/go"; kill -9 $PUSHER; read go'),
    "git killed holding the lock": ("reference-transaction", "[ $1 != prepared ] || kill -9 $PUSHER $PPID"),
    "reply lost": ("reference-transaction", "[ $1 != committed ] || kill -9 $PPID"),
}


class BrokenPush:
    def __init__(self, mishap, remote, hooks):
        self.mishap, self.remote, self.hooks = mishap, remote, hooks
        name, script = _HOOKS[mishap]
        hooks.mkdir()
        os.mkfifo(hooks / "go")
        self.go = os.open(hooks / "go", os.O_RDWR)  # a hook that waits for this ends if this process does
        (hooks / name).write_text(f"#!/bin/sh\nHOOKS={shlex.quote(str(hooks))}\n{script}\n")
        (hooks / name).chmod(0o755)
        self.is_on_its_way = False

    def run(self, repo, arguments):
        """What the publisher gets from Git. It is checked that the remote is left as the mishap says."""
        self.commit, _, self.ref = arguments[-1].partition(":")
        receiver = f"exec 2>/dev/null git -c core.hooksPath={shlex.quote(str(self.hooks))} receive-pack"
        push = [*repo.git, "push", f"--receive-pack={receiver}", *arguments[1:]]
        command = ["sh", "-c", 'export PUSHER=$$; exec "$@"', "sh", *push]
        done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, check=False)
        is_lost = self.mishap == "reply lost"
        assert done.returncode > 0 if is_lost else done.returncode == -signal.SIGKILL, done
        assert self.has_landed() == is_lost, done
        assert (self.remote / f"{self.ref}.lock").exists() == self.mishap.endswith("lock"), done
        self.is_on_its_way = self.mishap.endswith("late")
        return done

    def land(self):
        """The remote goes on with a push whose sender is dead."""
        if self.is_on_its_way:
            self.is_on_its_way = False
            os.write(self.go, b"\n")
            give_up = time.monotonic() + 120
            while not self.has_landed():
                assert time.monotonic() < give_up, "the push never landed"
                time.sleep(0.005)

    def has_landed(self):
        file = self.remote / self.ref
        return file.exists() and file.read_text().strip() == self.commit
