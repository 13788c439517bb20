import os
import shutil
import signal
import socket
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from support.blog import Blog, public_setup
from support.models import scripted
from support.sealed import seal

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure():
    """The tests write thousands of small Git files, which is far quicker in memory."""
    memory = Path("/dev/shm")
    if os.access(memory, os.W_OK):
        disk = os.statvfs(memory)
        # A container's is often tiny, or will not run the hooks that are written there.
        if disk.f_bavail * disk.f_frsize > 2**31 and not disk.f_flag & os.ST_NOEXEC:
            os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", str(memory))


@pytest.fixture(autouse=True)
def sealed(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    seal(home, monkeypatch)
    return home


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *args, **kwargs):
        if host not in (None, "localhost", "::1") and not str(host).startswith("127."):
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture
def corpus():
    folder = Path(__file__).resolve().parents[2] / "shared" / "corpus"
    if not folder.is_dir():
        pytest.skip("../shared/corpus is absent")
    return folder


@cache
def first_blog(base):
    return Blog.init(base / "first" / "blog").root


@pytest.fixture
def new_blog(tmp_path, tmp_path_factory):
    """Copying what `init` made is much quicker than running it."""
    return lambda: Blog(shutil.copytree(first_blog(tmp_path_factory.getbasetemp()), tmp_path / "blog"))


@pytest.fixture
def blog(new_blog):
    """A new workspace on the local target."""
    return new_blog()


@pytest.fixture
def public(tmp_path, new_blog):
    with public_setup(tmp_path, new_blog()) as setup:
        yield setup


@pytest.fixture
def server():
    with scripted() as script:
        yield script
