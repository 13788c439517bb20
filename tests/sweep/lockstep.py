"""Keeping a publisher's channels in step, so that one kill or one broken push meets them all."""

import threading
import time

from copydesk.flows.publish import share
from copydesk.ledger.store import Ledger


class Lockstep:
    """Channels wait for each other before they write the ledger, and then share one commit.

    Those that have come to the point of failure wait longer, until no other can move. Then `strike` is
    called with their names, and they go on if the process still lives.
    """

    def __init__(self, strike):
        self.strike, self.changed = strike, threading.Condition()
        self.waiting, self.at_the_point, self.released = {}, {}, 0

    def install(self):
        write = Ledger._write

        def write_together(ledger, batch):
            while batch and len(batch) + len(ledger._waiting) < self.released:
                time.sleep(0.001)
            write(ledger, batch + [ledger._waiting.pop(0) for _ in range(len(ledger._waiting))])

        Ledger._write, share.wait = write_together, self.conduct

    def pause(self, kind, *, at_the_point):
        go = threading.Event()
        with self.changed:
            (self.at_the_point if at_the_point else self.waiting)[kind] = go
            self.changed.notify()
        go.wait()

    def conduct(self, threads, seconds=None):
        def is_still():
            return sum(one.done() for one in threads) + len(self.waiting | self.at_the_point) == len(threads)

        for thread in threads:
            thread.add_done_callback(self.wake)
        with self.changed:
            while self.changed.wait_for(is_still) and (group := self.waiting or self.at_the_point):
                if group is self.at_the_point:
                    self.strike(list(group))
                self.released = len(group)
                while group:
                    group.popitem()[1].set()

    def wake(self, thread):
        with self.changed:
            self.changed.notify()
