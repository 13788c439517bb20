"""The ways in which LinkedIn is reported to vary. The defaults are a personal account on a good day."""

from dataclasses import dataclass
from typing import Literal

TOKEN = "stand-in.0000.not-a-secret"
AUTHOR = "urn:li:person:rehearsal"


@dataclass(frozen=True)
class Behaviour:
    token: str = TOKEN
    token_state: Literal["active", "expired", "revoked"] = "active"
    member: str = AUTHOR
    page: str | None = None  # the token is then this company Page's, and not the member's
    page_reads: bool = True
    retired_versions: tuple[str, ...] = ()
    v2_comments: bool = True
    urn_kind: Literal["share", "ugcPost"] = "share"
    duplicate_window: float = 600  # seconds; 0 turns the guard off
    duplicate_names_dead_urn: bool = False
    comment_delay: float = 0  # seconds for which a new share answers a comment with 404
    finder_lag: float = 0  # seconds for which lists leave out what is new
    page_size: int = 100  # lists give no more than this at a time, whatever is asked
    image_status: Literal["AVAILABLE", "PROCESSING", "PROCESSING_FAILED"] = "AVAILABLE"
    image_status_forbidden: bool = False
    client_id: str = "stand-in-app"
    client_secret: str = "stand-in.1111.app-secret"
    consent_error: str | None = None  # such as user_cancelled_authorize
    new_token_refusals: int = 0  # requests for which a token just issued is called revoked
