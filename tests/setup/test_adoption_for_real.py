"""From an existing site to a shared post, with the real generator as the host."""

import shutil

import pytest

from copydesk.net import loopback
from support.blog import Host
from support.existing import HUGO, JEKYLL, build, live_site
from support.linkedin import running

NEEDS_JEKYLL = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("jekyll"), reason="no Jekyll here")]


def publish_with_a_slow_host(site, host, rebuild):
    """The host builds only once the publisher has been turned away twice."""
    looks = []

    def late(request):
        # After a 404 the publisher also looks in the sitemap and the feeds.
        if request.path.endswith(("/spring-tides/", "/kelp/")):
            looks.append(request.path)
        if len(looks) == 3 and request.path == looks[-1]:
            rebuild()

    host.instead, host.log = late, []
    site.ok("publish")
    assert len(looks) >= 3


@pytest.mark.parametrize(
    ("files", "command"),
    [
        pytest.param(HUGO, ["hugo"], id="hugo", marks=pytest.mark.ci),
        pytest.param(JEKYLL, ["jekyll", "build"], id="jekyll", marks=NEEDS_JEKYLL),
    ],
)
def test_a_new_post_is_refused_approved_built_verified_and_shared_once(tmp_path, monkeypatch, files, command):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    host = Host(tmp_path / "www")
    with loopback.serving(host) as url, running(tmp_path / "linkedin", duplicate_window=0) as linkedin:

        def rebuild():
            build(tmp_path, command, host.folder)

        site = live_site(tmp_path, files, url)
        rebuild()
        assert "Adopted 2 posts" in site.ok("init")
        site.configure(linkedin={"mode": "api", "author": linkedin.author}, site={"verify_timeout": 60})
        site.ok("ledger", "init")
        site.git("push")

        path = site.ok("new", "Spring tides").split()[1]
        site.commit({path: site.read(path) + 'The moon\'s "pull" is strongest -- twice a month.\n'})
        refused = site.push()
        assert refused.returncode and "is not approved, and the site would publish it" in refused.stdout
        site.ok("advance", path)
        site.ok("approve", path, "--yes")
        assert site.git("push").count("run: copydesk publish") == 1
        publish_with_a_slow_host(site, host, rebuild)
        assert [status for at, status in host.log if at.endswith("/spring-tides/")][:3] == [404, 404, 200]
        (page,) = host.folder.glob("*/spring-tides/index.html")
        (comment,) = linkedin.requests("comment")
        assert f"{url}/{page.parent.relative_to(host.folder)}/" in str(comment.body)
        assert site.stage(path) == "published"

        # The old page stays up for a while after a one-word fix, and an old fault does not fail the edit.
        (old,) = (name for name in files if "kelp" in name)
        slug = site.status(old)["slug"]
        edited = site.read(old) + "\nIt sways.\n"
        site.write({old: edited, f"_desk/linkedin/{slug}.txt": "Kelp again.\n"})
        site.write({path: site.read(path).replace("twice", "two times")})
        site.ok("approve", old, path, "--yes")
        site.configure(site={"verify_timeout": 0})
        site.git("push")
        assert site.run("publish").exit_code == 1
        assert (site.stage(old), site.stage(path)) == ("blog-only", "blog-only")
        rebuild()
        site.ok("publish")
        assert (site.stage(old), site.stage(path)) == ("published", "published")
        assert (len(linkedin.requests("share")), len(linkedin.requests("comment"))) == (1, 1)

    desk = {file.name for file in (site.root / "_desk").rglob("*")} | {"_desk", "style.html"}
    assert not desk & {file.name for file in host.folder.rglob("*")}
