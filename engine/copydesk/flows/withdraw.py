"""Taking an approval back or, for a writer who cannot sign, asking a review to."""

from typing import Literal

from copydesk.approval.decisions import ask_to_withdraw, withdraw
from copydesk.approval.whom_to_ask import needs_review
from copydesk.config import Settings
from copydesk.ledger.store import LedgerView
from copydesk.repo.git import Repo

Outcome = Literal["withdrawn", "withdrawn already", "asked"]


def withdraw_or_ask(repo: Repo, settings: Settings, slug: str, ledger: LedgerView) -> Outcome:
    if needs_review(repo, settings):
        ask_to_withdraw(repo, settings, slug)
        return "asked"
    return "withdrawn" if withdraw(repo, settings, slug, ledger) else "withdrawn already"
