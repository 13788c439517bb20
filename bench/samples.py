"""Timing whole commands, and judging one beside another."""

import os
import resource
import statistics
import subprocess
import sys
from collections import defaultdict
from typing import NamedTuple

# A child inherits its parent's peak memory, so each command is started from a small process.
METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
megabytes = usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)
sys.exit(status != 0)
"""


class Figure(NamedTuple):
    seconds: float
    cpu: float  # seconds, with those of the processes that it waited for
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s ({self.cpu:.2f})"


class Samples:
    def __init__(self):
        self.taken = defaultdict(list)

    def take(self, name, folder, *command):
        os.sync()  # or the disk would still be busy with the set-up
        meter = [sys.executable, "-S", "-c", METER, *map(str, command)]
        done = subprocess.run(meter, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{name} failed in {folder}:\n{done.stderr}")
        self.taken[name].append(Figure(*map(float, done.stdout.split())))

    def figure(self, name):
        """The median times, and the highest memory."""
        seconds, cpu, megabytes = zip(*self.taken[name], strict=True)
        return Figure(statistics.median(seconds), statistics.median(cpu), max(megabytes))


def cpu_of_children():
    """The seconds that all finished child processes have used so far."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
