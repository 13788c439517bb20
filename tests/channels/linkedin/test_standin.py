import json
from dataclasses import replace

import pytest
from linkedin_api.clients.restli.client import RestliClient
from linkedin_api.common import constants

from copydesk.channels.linkedin.calls import comment_call, share_call, upload_call
from copydesk.channels.linkedin.standin import StandIn
from support.linkedin import MEMBER, PAGE, SECRET, VERSION, picture, running

SHARE = share_call(MEMBER, VERSION, "Tides", None, "")


def essence(request):
    names = (
        "Authorization",
        "Content-Type",
        "LinkedIn-Version",
        "X-RestLi-Protocol-Version",
        "X-RestLi-Method",
    )
    headers = [request.headers.get(name) for name in names]
    return request.method, request.path, request.query, headers, json.loads(request.body)


@pytest.mark.parametrize("page", [None, PAGE])
def test_linkedins_own_client_is_accepted_and_agrees_with_ours(tmp_path, monkeypatch, page):
    with running(tmp_path, page=page, duplicate_window=0) as site:
        monkeypatch.setattr(constants, "VERSIONED_BASE_URL", f"{site.url}/rest")
        monkeypatch.setattr(constants, "NON_VERSIONED_BASE_URL", f"{site.url}/v2")
        theirs, common = RestliClient(), {"access_token": SECRET, "version_string": VERSION}

        def agrees(response, call):
            assert response.status_code in (200, 201)
            assert site.client.send(call, 5).verdict == "confirmed"
            assert essence(site.log[-1]) == essence(site.log[-2])
            return response

        call = upload_call(site.author, VERSION)
        action = {"action_name": "initializeUpload", "action_params": call.body}
        agrees(theirs.action(resource_path="/images", **action, **common), call)
        call = share_call(site.author, VERSION, "Tides (é)", site.client.upload(picture()), "Sea")
        urn = agrees(
            theirs.create(resource_path="/posts", entity=call.body, **common), call
        ).decoded_entity_id
        call = comment_call(site.author, VERSION, urn, "https://blog.example/")
        path = {"resource_path": "/socialActions/{urn}/comments", "path_keys": {"urn": urn}}
        agrees(theirs.create(entity=call.body, **path, **common | {"version_string": page and VERSION}), call)
        if page:
            query = {"finder_name": "author", "query_params": {"author": page}}
            assert theirs.finder(resource_path="/posts", **query, **common).elements[-1]["id"] == urn


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"headers": SHARE.headers | {"LinkedIn-Version": ""}}, 400),
        ({"headers": SHARE.headers | {"X-RestLi-Protocol-Version": ""}}, 400),
        ({"path": "/rest/socialActions/urn:li:share:1/comments"}, 400),
        ({"path": "/rest/socialActions/urn%3Ali%3Ashare%3A1/comments"}, 403),
        ({"body": {}}, 422),
        ({"body": SHARE.body | {"colour": "red"}}, 422),
        ({"body": SHARE.body | {"author": PAGE}}, 403),
        ({"body": SHARE.body | {"commentary": "🚀" * 1501}}, 400),
        ({"body": SHARE.body | {"content": {"media": {"id": "urn:li:image:D1"}}}}, 400),
    ],
)
def test_a_careless_request_is_refused(tmp_path, change, status):
    with running(tmp_path) as site:
        assert site.client.ask(replace(SHARE, **change)).status == status
        assert site.shares() == []


def test_an_unescaped_bracket_cuts_the_share_and_a_fault_can_follow_storing(tmp_path):
    with running(tmp_path) as site:
        site.fail("share", 504)
        site.fail("share", 504, stored=True)
        for text in ("Lost", "Builds (all)"):
            assert site.client.ask(replace(SHARE, body=SHARE.body | {"commentary": text})).status == 504
    assert [share.text for share in StandIn(tmp_path).shares()] == ["Builds "]
