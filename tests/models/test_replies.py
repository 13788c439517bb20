import pytest

from copydesk.errors import Held
from copydesk.models.replies import read_written, unwrapped

FIELDS = "---\ntitle: Kilns\n---"
BODIES = [
    "Plain.",
    "Run:\n\n```sh\nfire\n```",
    "```\nfire\n```\n\nThen:\n\n```\nwait\n```",
    "One\n\n---\n\nTwo",
]


@pytest.mark.parametrize("body", BODIES)
@pytest.mark.parametrize(
    "shape",
    [
        "{fields}\n\n{body}",
        "```markdown\n{fields}\n\n{body}\n```",
        "```markdown\n{fields}\n{body}\n```",
        "````md\n{fields}\n\n{body}\n````",
        "```\n{fields}\n\n{body}\n```",
        "```yaml\n{fields}\n\n{body}\n```",
        "```yaml\n{fields}\n```\n\n{body}",
        "```yaml\ntitle: Kilns\n```\n{body}",
        "Sure! Here it is:\n\n{fields}\n\n{body}",
        "Here is the revised post:\n\n```markdown\n{fields}\n\n{body}\n```\n\nLet me know!",
        "<draft>\n{fields}\n\n{body}\n</draft>",
        '+++\ntitle = "Kilns"\n+++\n\n{body}',
    ],
)
def test_wrapping_goes_and_the_posts_own_code_stays(shape, body):
    written = read_written(shape.format(fields=FIELDS, body=body))
    assert (written.title, written.body) == ("Kilns", body)


@pytest.mark.parametrize("body", [*BODIES, "Here is how it works:\n\n- One"])
def test_reply_with_no_front_matter_is_all_body(body):
    assert read_written(body).body == body


def test_title_with_an_unquoted_colon_is_still_read():
    assert read_written("---\ntitle: Kilns: a guide\n---\nText") == ("Kilns: a guide", "", (), "Text")


def test_wrapper_that_never_closes_was_cut_off():
    with pytest.raises(Held, match="cut off"):
        unwrapped(f"```markdown\n{FIELDS}\n\n```sh\nfire\n```\n\nAnd th")
