"""The whole fault sweep. Stop it at any time: it goes on from there while the code is the same."""

import argparse
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from copydesk.util.text import count
from sweep import disks
from sweep.cases import FULL_DISKS, all_trials
from sweep.planted_bugs import BUGS
from sweep.shard import result_file

ROOT = Path(__file__).resolve().parents[2]
TESTED = ("engine", "cmd", "tests/sweep", "tests/support", "tests/channels/plugin")


def code_key():
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *TESTED]
    digest = hashlib.sha256()
    for path in sorted(subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")):
        if (ROOT / path).is_file():
            digest.update(path.encode() + hashlib.sha256((ROOT / path).read_bytes()).digest())
    return digest.hexdigest()[:12]


def read_result(results, trial):
    file = result_file(results, trial)
    return json.loads(file.read_bytes()) if file.exists() else None


def play_all(trials, results, shards, bug):
    """Each shard takes the next trial when it is free. With a planted bug, one failure ends them all."""
    left, stop = trials[::-1], threading.Event()
    memory = "/dev/shm" if _runs_programs("/dev/shm") else None

    def feed_a_shard():
        with tempfile.TemporaryDirectory(prefix="sweep-", dir=memory) as folder:
            mounts = disks.OWN_MOUNTS if disks.can_mount() else []
            program = [sys.executable, "-c", "import sweep.shard; sweep.shard.from_arguments()"]
            command = [*mounts, *program, folder, results, "yes" if mounts else "", bug or ""]
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as shard:
                while not stop.is_set() and (trial := next_trial()):
                    shard.stdin.write(json.dumps(trial).encode() + b"\n")
                    if not shard.stdout.readline():
                        raise SystemExit(f"A shard died in the trial {trial}")
                    if read_result(results, trial)["wrong"]:
                        print(f"FAILED {trial}", flush=True)
                        if bug:
                            stop.set()

    def next_trial():
        if left and len(left) % 50 == 0:
            print(f"{len(left):,} trials to go", flush=True)
        try:
            return left.pop()
        except IndexError:
            return None

    with ThreadPoolExecutor(shards) as pool:
        try:
            for shard in [pool.submit(feed_a_shard) for _ in range(min(shards, len(trials)))]:
                shard.result()
        finally:
            stop.set()


def _runs_programs(folder):
    return os.access(folder, os.W_OK) and not os.statvfs(folder).f_flag & os.ST_NOEXEC


def report(trials, results):
    """Whether every trial has been played and has passed."""
    played = {trial: result for trial in trials if (result := read_result(results, trial))}
    cases, failed = 0, 0
    for trial, result in played.items():
        cases += len(trial.kinds)
        for kind, wrong in result["wrong"].items():
            print(f"{kind} / {trial}: {wrong[0].splitlines()[0]}")
        if result["wrong"]:
            print(f"  within the first {cases:,} cases; see {result_file(results, trial)}")
            failed += len(trial.kinds)  # a trial stops at its first failure, so none of its cases has passed
    kinds = Counter(kind for trial in played for kind in trial.kinds)
    runs, kills, others = (sum(r[key] for r in played.values()) for key in ("runs", "kills", "other_mishaps"))
    sittings = [json.loads(file.read_bytes()) for file in results.glob("sitting-*")]
    print(", ".join(f"{kind} {number:,}" for kind, number in kinds.items()))
    print(
        f"{cases:,} of {sum(len(trial.kinds) for trial in trials):,} cases, in {count(len(played), 'trial')}"
    )
    print(f"{runs:,} runs of the publisher: {kills:,} killed, {others:,} with a broken push or a full disk")
    seconds, cpu = (sum(sitting[column] for sitting in sittings) for column in (0, 1))
    print(f"{seconds / 60:.1f} minutes and {cpu:,.0f} s of CPU, in {count(len(sittings), 'sitting')}")
    print(f"{cases - failed} passed, {failed} failed")
    return not failed and len(played) == len(trials)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", type=int, default=(os.cpu_count() or 1) + 1, help="processes at once")
    parser.add_argument("--only", default="", metavar="WORDS", help="the trials with this in their name")
    parser.add_argument("--first", type=int, metavar="N", help="only so many trials")
    parser.add_argument("--plant", choices=BUGS, help="plant this bug, and stop at the first failure")
    parser.add_argument("--report", action="store_true", help="play nothing, and say how far it has come")
    options = parser.parse_args()
    trials = [trial for trial in all_trials() if options.only in str(trial)][: options.first]
    if not disks.can_mount():
        print("No small disk can be mounted here, so the cases with a full disk are left out.")
        trials = [trial for trial in trials if trial.mishap not in FULL_DISKS]
    key = code_key()
    results = ROOT / "build/sweep" / "-".join(filter(None, [key, options.plant]))
    results.mkdir(parents=True, exist_ok=True)
    print(f"Results: {results}", flush=True)
    if not options.report and (left := [trial for trial in trials if not read_result(results, trial)]):
        began = time.monotonic()
        try:
            play_all(left, results, options.shards, options.plant)
        finally:
            times = [time.monotonic() - began, sum(os.times()[:4])]
            (results / f"sitting-{time.time_ns()}").write_text(json.dumps(times))
        if code_key() != key:
            results.rename(f"{results}-mixed-{time.time_ns()}")
            sys.exit("The code changed during the sweep, so its results are set aside.")
    sys.exit(0 if trials and report(trials, results) else 1)


if __name__ == "__main__":
    main()
