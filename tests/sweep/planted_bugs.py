"""Bugs to plant in the publisher's process, to show that the sweep can fail."""

from msgspec.structs import replace

from copydesk.errors import Held
from copydesk.flows.publish import sender, verify
from copydesk.ledger import progress, record
from copydesk.ledger.attempts import new_attempt
from copydesk.repo.remote import Remote


def claim_after_send():
    claim, record_reply, owed = sender.claim, sender.Sender._record, {}

    def put_off(ledger, seen, account_id, parts, nonce, *rest):
        index = len(seen.confirmed)
        owed[nonce] = (ledger, seen, account_id, parts, nonce, *rest)
        return new_attempt(seen.share, account_id, index, parts[index].text, parts, nonce)

    def claim_and_record(self, channel, attempt, reply):
        if attempt.nonce in owed:
            claim(*owed.pop(attempt.nonce))
        record_reply(self, channel, attempt, reply)

    sender.claim, sender.Sender._record = put_off, claim_and_record


def open_attempt_taken_for_refused():
    def verdict_of(whole, attempt):
        outcome = record.outcome_of(whole, attempt)
        return outcome.verdict if outcome else "refused"

    record.verdict_of = progress.verdict_of = verdict_of


def server_error_taken_for_refused():
    outcome_from = sender.outcome_from

    def trusting(attempt, reply):
        outcome = outcome_from(attempt, reply)
        return replace(outcome, verdict="refused") if "answered 500" in outcome.detail else outcome

    sender.outcome_from = trusting


def share_before_verification():
    """The page is fetched, and what came of that is ignored."""
    look = verify._look_at
    verify._look_at = lambda run, pages: [found._replace(problem=None) for found in look(run, pages)]


def lost_reply_taken_for_failure():
    push = Remote.push

    def giving_up(remote, *arguments):
        if not (pushed := push(remote, *arguments)).moved and "hung up" in pushed.output:
            raise Held("the push failed", fix="copydesk publish")
        return pushed

    Remote.push = giving_up


def failed_push_taken_for_success():
    push = Remote.push
    Remote.push = lambda remote, *arguments: push(remote, *arguments)._replace(moved=True)


BUGS = {
    bug.__name__.replace("_", "-"): bug
    for bug in (
        claim_after_send,
        open_attempt_taken_for_refused,
        server_error_taken_for_refused,
        share_before_verification,
        lost_reply_taken_for_failure,
        failed_push_taken_for_success,
    )
}
