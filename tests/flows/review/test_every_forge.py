"""tests/servers/test_gitea_reviews.py runs the same cases on a real server."""

import pytest

from support.review_team import CASES, changes_a_fix_an_approval_and_no_loop


@pytest.mark.parametrize("kind", ["github", "gitlab"])
@pytest.mark.parametrize(
    "case",
    [
        pytest.param(one, marks=[pytest.mark.ci] * (one != changes_a_fix_an_approval_and_no_loop))
        for one in CASES
    ],
)
def test_on_a_stand_in(team, case):
    case(team)
