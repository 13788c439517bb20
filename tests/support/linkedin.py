"""A stand-in for LinkedIn on loopback, with the environment that `linkedin.mode: api` reads."""

import os
from contextlib import contextmanager
from io import BytesIO
from unittest import mock

from copydesk.channels.linkedin.api import Client
from copydesk.channels.linkedin.standin import Behaviour, StandIn
from copydesk.net import loopback

MEMBER = "urn:li:person:Ab3-x_9"
PAGE = "urn:li:organization:4242"
SECRET = "AQV7kq2Zr9-Lw0xT_b41mNcY8sEfH3uJ"
VERSION = "202611"


class Running(StandIn):
    url: str
    meanwhile = None  # a function that sees each request before it is answered

    def __call__(self, request):
        if self.meanwhile:
            self.meanwhile(request)
        return super().__call__(request)

    @property
    def author(self):
        return self.behaviour.page or self.behaviour.member

    @property
    def client(self):
        return Client(self.url, self.behaviour.token, self.author, VERSION)


@contextmanager
def running(folder, **switches):
    """Switches are the fields of Behaviour; `page=PAGE` makes it a company Page with read scopes."""
    standin = Running(folder, Behaviour(**{"token": SECRET, "member": MEMBER, **switches}))
    with loopback.serving(standin) as standin.url:
        variables = {"COPYDESK_LINKEDIN_URL": standin.url, "LINKEDIN_ACCESS_TOKEN": standin.behaviour.token}
        with mock.patch.dict(os.environ, variables):
            try:
                yield standin
            finally:
                standin.release()


def picture(kind="PNG", mode="RGB", size=(40, 20), colour="teal", **options):
    from PIL import Image

    out = BytesIO()
    Image.new(mode, size, colour).save(out, kind, **options)
    return out.getvalue()
