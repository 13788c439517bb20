"""Killing a publisher with every channel at the same step, so that one kill tests them all."""

import os
import signal
import time
from dataclasses import replace
from types import SimpleNamespace

from copydesk.flows.publish import sender, share


class KillAtStep:
    """Each of these channels stops at this moment of this part. Once no channel is at work, the process dies.

    The moments lie around a part's three side effects: its claim, its send, and the record of its outcome.
    The trace gets the names of the channels that stopped.
    """

    MOMENTS = ("before claim", "before send", "after send", "after record")

    def __init__(self, channels, part, moment, patience=None):
        self.channels, self.step, self.patience, self.stopped = channels, (part, moment), patience, []

    def reach(self, channel, part, moment):
        if channel in self.channels and (part, moment) == self.step:
            self.stopped.append(channel)
            time.sleep(600)

    def watch(self, trace):
        claim, send_once, settle = sender.claim, sender._send_once, sender.settle

        def claiming(ledger, progress, *rest):
            self.reach(progress.share.channel, len(progress.confirmed), "before claim")
            return claim(ledger, progress, *rest)

        def sending(channel, delivery, attempt):
            def impatiently(given):
                return channel.send(replace(given, seconds=self.patience or given.seconds))

            self.reach(attempt.channel, attempt.index, "before send")
            reply = send_once(SimpleNamespace(send=impatiently), delivery, attempt)
            self.reach(attempt.channel, attempt.index, "after send")
            return reply

        def settling(ledger, post_id, one, outcome):
            settle(ledger, post_id, one, outcome)
            (attempt,) = (a for a in ledger.view.record(post_id).attempts if a.nonce == outcome.nonce)
            self.reach(one.channel, attempt.index, "after record")

        def wait(work, timeout=None):
            while sum(one.done() for one in work) + len(self.stopped) < len(work):
                time.sleep(0.02)
            if self.stopped:
                trace.write_text("\n".join(self.stopped))
                os.kill(os.getpid(), signal.SIGKILL)

        sender.claim, sender._send_once, sender.settle, share.wait = claiming, sending, settling, wait
