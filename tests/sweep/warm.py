"""Imported once by the process that publishers are forked from. It holds modules, and nothing of a blog."""

import gc
from importlib import import_module

from PIL import Image

from copydesk.channels.registry import BUILT_IN, kind_named

for module in (
    *("sweep.saboteur", "support.publishers", "copydesk_cli.commands.publish", "copydesk_cli.log_output"),
    *("copydesk.generators.builtin", "copydesk.util.yamlfile.loader", "encodings.idna"),
    *(
        "mdit_py_plugins.footnote",
        "mdit_py_plugins.gfm",
        "mdit_py_plugins.anchors",
        "mdit_py_plugins.tasklists",
    ),
):
    import_module(module)
for kind in BUILT_IN:
    kind_named(kind)
Image.preinit()
gc.freeze()
