"""What the sweep crosses. A case is one kind of channel, one point of failure and one behaviour of a server.

The kinds that share a point and a behaviour are played together, as one trial.
"""

import random
from itertools import product
from typing import NamedTuple

from support.networks import ARTICLES, EVERY_KIND, THREADS

SENDING = ("linkedin", *EVERY_KIND)
KINDS = (*SENDING, "paste")
TWO_PARTS = ("linkedin", *THREADS, *ARTICLES)
UPLOADING = ("linkedin", *THREADS)
# A note on why a share is held is written only after these behaviours.
NOTED = {"no upload": UPLOADING, "garbled stored": ("linkedin",)}

SITE = ("posts/tides/tides.png", "posts/tides/index.html", "index.html", "tags/index.html", "feed.xml")
SITE += ("sitemap.xml", "404.html", "style.css", ".nojekyll", ".copydesk-site.json")
WRITES = tuple(f"write {path}" for path in (*SITE, ".copydesk-site.json again"))

# The side effects that serve every channel, and then those that each channel has for itself.
COMMON = (*WRITES, "push the site", "record the page", "fetch the page", "fetch the cover", "record verified")
OWN = {
    "open a session or an upload": ("linkedin", "bluesky"),
    "upload the cover": UPLOADING,
    "record a note": UPLOADING,
    "claim part 1": KINDS,
    "send part 1": SENDING,
    "record part 1": SENDING,
    **dict.fromkeys(("claim part 2", "send part 2", "record part 2"), TWO_PARTS),
}
PUSHES = ("push the site", "record the page", "record verified")
PUSHES += tuple(f"{verb} part {number}" for number in (1, 2) for verb in ("claim", "record"))

KILLS = ("killed before", "killed after")
HEALING = ("git killed", "git killed and lands late", "reply lost")  # the publisher must get by unaided
BROKEN_PUSHES = (*HEALING, "git killed holding the lock")
# Each with the folder whose disk fills.
FULL_DISKS = {"clone full before": "clones", "clone full after": "clones", "remote full": "remote.git"}
FULL_DISKS |= {"site full": "www"}

POINTS = [
    *product((*COMMON, *OWN), KILLS),
    *product(PUSHES, (*BROKEN_PUSHES, "clone full before", "clone full after", "remote full")),
    *product(("write .copydesk-site.json", "write posts/tides/index.html"), ["site full"]),
]

# These leave no doubt about a share. "stored" means that the request took effect all the same.
PLAIN = {"none": KINDS, "no page": KINDS, "no upload": UPLOADING, "401": SENDING, "429": SENDING}
DOUBTFUL = ("500", "500 stored", "502 stored", "hang", "hang stored", "drop", "drop stored", "garbled stored")
# Nothing can guard a person's "not posted" against a request that is still on its way.
BEHAVIOURS = PLAIN | dict.fromkeys(DOUBTFUL, SENDING) | {"late": (*THREADS, *ARTICLES)}


class Trial(NamedTuple):
    effect: str
    mishap: str
    behaviour: str

    @property
    def kinds(self):
        """Those that have both the side effect and the behaviour. Each is one case."""
        having = OWN.get(self.effect, KINDS)
        if self.effect == "record a note":
            having = NOTED.get(self.behaviour, ())
        return [kind for kind in BEHAVIOURS[self.behaviour] if kind in having]

    def __str__(self):
        return " / ".join(self)


def all_trials():
    """Shuffled, so that the first few are a fair sample."""
    trials = [trial for point in POINTS for one in BEHAVIOURS if (trial := Trial(*point, one)).kinds]
    random.Random(1).shuffle(trials)
    return trials
