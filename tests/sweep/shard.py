"""A process that plays the trials that it is handed, one on each line, and saves the result of each."""

import gc
import json
import os
import sys
from dataclasses import asdict
from multiprocessing import forkserver
from pathlib import Path
from socketserver import BaseServer

import pytest

from copydesk.util.files import write_whole
from support.sealed import seal
from sweep import disks
from sweep.cases import FULL_DISKS, Trial
from sweep.trial import play
from sweep.world import world_in


def result_file(results, trial):
    return results / f"{'+'.join(trial).replace('/', '_').replace(' ', '-')}.json"


def main(folder, results, has_own_mounts, bug):
    (folder / "home").mkdir()
    seal(folder / "home", pytest.MonkeyPatch())
    for name in set(FULL_DISKS.values()) if has_own_mounts else ():
        disks.mount(folder / name)
    # A dozen servers that look fifty times a second whether they should stop would waste CPU.
    serve = BaseServer.serve_forever
    BaseServer.serve_forever = lambda server, interval: serve(server, 0.3)
    with world_in(folder) as world:
        gc.freeze()
        for line in sys.stdin:
            trial = Trial(*json.loads(line))
            result = asdict(play(world, trial, bug))
            write_whole(result_file(results, trial), json.dumps(result).encode())
            os.write(1, b"\n")
    # The publishers' CPU time is counted only once their parent has been waited for.
    forkserver._forkserver._stop()


def from_arguments():
    folder, results, has_own_mounts, bug = sys.argv[1:]
    main(Path(folder), Path(results), bool(has_own_mounts), bug or None)
