"""What the stand-in does with a request whose token, version and path are in order."""

import time
from dataclasses import dataclass
from urllib.parse import urlencode

import msgspec

from copydesk.channels.linkedin.standin import schema
from copydesk.channels.linkedin.standin.answers import Refusal, bad_input, denied
from copydesk.channels.linkedin.standin.behaviour import Behaviour
from copydesk.channels.linkedin.standin.storage import Comment, Store, StoredShare, image_type, new_number
from copydesk.channels.standin_server import json_response
from copydesk.net.loopback import Request, Response


@dataclass(frozen=True)
class Visit:
    request: Request
    key: str  # the URN or id in the path, decoded
    scopes: frozenset[str]
    behaviour: Behaviour
    store: Store

    def need(self, resource: str, *any_of: str) -> None:
        if self.scopes.isdisjoint(any_of):
            version = self.request.headers.get("LinkedIn-Version")
            raise denied(f"{resource}.{f'{version[:6]}01' if version else 'NO_VERSION'}")

    def act_as(self, author: str | None) -> None:
        if author != (self.behaviour.page or self.behaviour.member):
            raise Refusal(403, "Accessing this resource is forbidden for this token", "ACCESS_DENIED")


def userinfo(visit: Visit) -> Response:
    visit.need("userinfo.GET", "openid")
    return json_response({"sub": visit.behaviour.member.rpartition(":")[2], "name": "Rehearsal"})


def start_upload(visit: Visit) -> Response:
    if visit.request.query.get("action") != "initializeUpload":
        raise Refusal(400, "Unknown action", "ILLEGAL_ARGUMENT")
    visit.need("partnerApiImagesExternal.ACTION", "w_member_social", "w_organization_social")
    visit.act_as(schema.read(visit.request.body, schema.Upload).initialize_upload_request.owner)
    name = f"D{new_number()}"
    visit.store.save_image(f"urn:li:image:{name}", b"")
    slot = {
        "image": f"urn:li:image:{name}",
        "uploadUrl": f"http://{visit.request.headers['Host']}/dms-uploads/{name}",
        "uploadUrlExpiresAt": int(time.time() + 3600) * 1000,
    }
    return json_response({"value": slot})


def receive_image(visit: Visit) -> Response:
    urn = f"urn:li:image:{visit.key}"
    if visit.store.image(urn) is None:
        raise Refusal(404, "No such upload")
    if image_type(visit.request.body) is None:
        raise Refusal(415, "Only JPG, PNG and GIF are supported")
    visit.store.save_image(urn, visit.request.body)
    return Response(201)


def image_status(visit: Visit) -> Response:
    if visit.behaviour.image_status_forbidden:
        raise Refusal(403, "Accessing this image resource is forbidden")
    data = visit.store.image(visit.key)
    if data is None:
        raise Refusal(404, "Could not find entity", "NOT_FOUND")
    status = visit.behaviour.image_status if data else "WAITING_UPLOAD"
    return json_response({"id": visit.key, "status": status})


def create_share(visit: Visit) -> Response:
    visit.need("partnerApiPostsExternal.CREATE", "w_member_social", "w_organization_social")
    post = schema.read(visit.request.body, schema.NewShare)
    visit.act_as(post.author)
    media = post.content.media if isinstance(post.content, schema.ShareContent) else None
    if media:
        _refuse_unready(visit, media.id)
    schema.refuse_long(post.commentary, 3000, "ShareCommentary")
    text, commentary = schema.render(post.commentary)
    _refuse_duplicate(visit, post.author, text)
    number = int(new_number())
    urn, activity = f"urn:li:{visit.behaviour.urn_kind}:{number}", f"urn:li:activity:{number * 2}"
    image, alt = (media.id, media.alt_text) if media else (None, "")
    visit.store.save(StoredShare(urn, activity, post.author, text, commentary, image, alt, time.time()))
    return Response(201, headers={"x-restli-id": urn})


def create_comment(visit: Visit) -> Response:
    versioned = visit.request.path.startswith("/rest/")
    if versioned:
        visit.need("partnerApiSocialActions.CREATE", "w_organization_social_feed")
    else:
        visit.need("socialActions.CREATE", *(["w_member_social"] if visit.behaviour.v2_comments else []))
    new = schema.read(visit.request.body, schema.NewComment)
    visit.act_as(new.actor)
    if new.object != visit.key and (versioned or new.object is not None):
        raise Refusal(400, "The object is not the post in the path", "INVALID_VALUE_FOR_FIELD")
    schema.refuse_long(new.message.text, 1250, "Comment")
    share = _share(visit, visit.behaviour.comment_delay)
    if visit.key != share.urn:
        raise Refusal(400, f"The threadUrn {visit.key} is not the same as the actual threadUrn: {share.urn}")
    comment = Comment(new_number(), new.actor, new.message.text, time.time())
    visit.store.save(msgspec.structs.replace(share, comments=(*share.comments, comment)))
    body = _comment_json(share, comment, "commentUrn" if versioned else "$URN")
    return json_response(body, 201, {"x-restli-id": comment.id})


def list_shares(visit: Visit) -> Response:
    visit.need("partnerApiPostsExternal.FINDER-author", "r_organization_social")
    if visit.request.query.get("q") != "author":
        raise Refusal(400, "Unknown finder", "ILLEGAL_ARGUMENT")
    author = visit.request.query.get("author")
    visit.act_as(author)
    shares = [s for s in visit.store.shares() if s.author == author and _is_listed(visit, s.created)]
    return _page_of(visit, [_share_json(share) for share in reversed(shares)])


def list_comments(visit: Visit) -> Response:
    visit.need("partnerApiSocialActions.GET_ALL", "r_organization_social_feed")
    share = _share(visit, 0)
    listed = [comment for comment in share.comments if _is_listed(visit, comment.created)]
    return _page_of(visit, [_comment_json(share, comment, "commentUrn") for comment in listed])


def _refuse_unready(visit: Visit, image: str) -> None:
    data = visit.store.image(image)
    if data is None:
        raise Refusal(400, "There is no such image", "INVALID_IMAGE_ID")
    if not data:
        raise Refusal(400, "The image is waiting for its upload", "MEDIA_ASSET_WAITING_UPLOAD")
    if visit.behaviour.image_status == "PROCESSING_FAILED":
        raise Refusal(400, "The image could not be processed", "MEDIA_ASSET_PROCESSING_FAILED")


def _refuse_duplicate(visit: Visit, author: str, text: str) -> None:
    window = visit.behaviour.duplicate_window
    for share in visit.store.shares() if window else []:
        if (share.author, share.text) == (author, text) and time.time() - share.created < window:
            named = f"urn:li:share:{new_number()}" if visit.behaviour.duplicate_names_dead_urn else share.urn
            raise bad_input(422, f"Content is a duplicate of {named}", "DUPLICATE_POST")


def _share(visit: Visit, delay: float) -> StoredShare:
    share = visit.store.share(visit.key)
    if share is None or (delay and time.time() - share.created < delay):
        raise Refusal(404, f"Unable to obtain activity for urn: '{visit.key}'")
    return share


def _is_listed(visit: Visit, created: float) -> bool:
    return time.time() - created >= visit.behaviour.finder_lag


def _page_of(visit: Visit, elements: list[dict[str, object]]) -> Response:
    query = visit.request.query
    start, count = query.get("start", "0"), query.get("count", "10")
    if not (start.isdecimal() and count.isdecimal() and 0 < int(count) <= 100):
        raise Refusal(400, "Invalid start or count", "ILLEGAL_ARGUMENT")
    end = int(start) + min(int(count), visit.behaviour.page_size)
    link = {"rel": "next", "href": f"{visit.request.path}?{urlencode(query | {'start': str(end)})}"}
    paging = {"start": int(start), "count": int(count), "links": [link] if end < len(elements) else []}
    return json_response({"elements": elements[int(start) : end], "paging": paging})


def _share_json(share: StoredShare) -> dict[str, object]:
    times = dict.fromkeys(("createdAt", "publishedAt", "lastModifiedAt"), int(share.created * 1000))
    fields = {"id": share.urn, "author": share.author, "commentary": share.commentary}
    return {**fields, "lifecycleState": "PUBLISHED", **times}


def _comment_json(share: StoredShare, comment: Comment, urn_key: str) -> dict[str, object]:
    return {
        "id": comment.id,
        urn_key: f"urn:li:comment:({share.activity},{comment.id})",
        "actor": comment.actor,
        "object": share.activity,
        "message": {"text": comment.text},
    }
