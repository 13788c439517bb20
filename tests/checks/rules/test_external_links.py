from copydesk.checks.rules.external_links import outside_links
from copydesk.net.loopback import Response
from copydesk.posts.post import read_post
from support.feeds import served, settings_for
from support.git import snapshot_of
from support.posts import PATH


def test_a_server_that_is_choosy_about_its_visitors_gives_no_error(tmp_path):
    def only_if(is_welcome):
        return lambda request: Response(200 if is_welcome(request) else 404)

    answers = {
        "/html": only_if(lambda request: "text/html" in request.headers["Accept"]),
        "/get": only_if(lambda request: request.method == "GET"),
        "/browser": only_if(lambda request: request.headers["User-Agent"].startswith("Mozilla/")),
        "/robots": Response(403),
        "/busy": Response(429, headers={"Retry-After": "600"}),
        "/gone": Response(410),
    }
    with served() as site:
        body = "\n".join(f"[A]({site.put(path, answer)})" for path, answer in answers.items())
        snapshot, settings = snapshot_of(tmp_path, {PATH: body}), settings_for()
        found = outside_links(snapshot, settings, read_post(snapshot, settings, PATH))
    assert [(one.line, one.severity) for one in found] == [(4, "warning"), (5, "warning"), (6, "error")]
