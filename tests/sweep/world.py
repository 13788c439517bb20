"""A blog with a channel of every kind and one approved post, which is put back as it was for each trial."""

import os
import shutil
import sys
from contextlib import ExitStack, contextmanager
from unittest import mock

from copydesk.ledger.store import LedgerView
from copydesk.net import loopback
from copydesk.net.loopback import Response
from copydesk.repo.git import open_git_dir
from support.blog import public_setup
from support.ledgers import LEDGER, use_site_branch
from support.networks import EVERY_KIND, installed_plugin, write_texts
from sweep.audiences import Audience, network_of
from sweep.cases import KINDS, SENDING


class World:
    def __init__(self, public):
        self.public, self.folder = public, public.remote.parent
        self.scratch, self.template = self.folder / "scratch", self.folder / "template.git"
        self.audiences, self.ports, self.page_is_missing = {}, {}, False

    @contextmanager
    def afresh(self, trial):
        """Kinds that are no case in this trial take part all the same, with servers that behave."""
        public = self.public
        # The remote's own folder stays, since a copy of it would not be the ledger's home.
        for folder in (public.remote, public.host.folder, self.folder / "clones", self.scratch):
            folder.mkdir(exist_ok=True)
            for path in folder.iterdir():
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(self.template, public.remote, dirs_exist_ok=True, copy_function=shutil.copyfile)
        self._clones, self._remote, public.host.instead = 0, open_git_dir(public.remote), None
        if trial.effect == "push the site":
            public.blog = self.clone()
            use_site_branch(public)
            public.blog.git("push", "--no-verify")
        self.page_is_missing, host = trial.behaviour == "no page", public.host.instead
        public.host.instead = lambda request: self._missing_page() or (host and host(request))
        self.audiences = {
            kind: Audience(kind, trial.behaviour if kind in trial.kinds else "none", self) for kind in KINDS
        }
        try:
            yield
        finally:
            for audience in self.audiences.values():
                audience.over.set()

    def clone(self):
        self._clones += 1
        return self.public.clone(f"clones/{self._clones}", "--template=")

    def record(self):
        """The post's record, as the remote has it now."""
        view = LedgerView(self._remote, self._remote.resolve(LEDGER))
        return next(iter(view.records.values()), None)

    def has_served_the_post(self):
        return {("/posts/tides/", 200), ("/posts/tides/tides.png", 200)} <= set(self.public.host.log)

    def _missing_page(self):
        is_missing, self.page_is_missing = self.page_is_missing, False
        return Response(404) if is_missing else None


@contextmanager
def world_in(folder, blog=None):
    with ExitStack() as stack:
        public = stack.enter_context(public_setup(folder, blog))
        world, networks = World(public), {kind: network_of(kind, folder / kind) for kind in SENDING}
        for kind, network in networks.items():
            app = loopback.serving(lambda request, kind=kind: world.audiences[kind](request))
            network.url = stack.enter_context(app)
            world.ports[int(network.url.rpartition(":")[2])] = kind
            stack.enter_context(mock.patch.dict(os.environ, network.variables(kind)))
        stack.enter_context(mock.patch.object(sys, "path", [*sys.path, installed_plugin().name]))
        # A killed publisher leaves a file in the temporary folder.
        stack.enter_context(mock.patch.dict(os.environ, TMPDIR=str(world.scratch)))
        channels = {kind: {"account": networks[kind].account} for kind in EVERY_KIND}
        world.scratch.mkdir()
        public.blog.configure(channels=channels | {"paste": {"account": "ada"}})
        write_texts(public.blog, {kind: networks[kind] for kind in EVERY_KIND})
        public.blog.write({"content/shares/paste/tides.txt": "On tides."})
        public.pushed()
        public.blog.git("--git-dir", public.remote, "repack", "-adnq")
        shutil.copytree(public.remote, world.template)
        yield world
