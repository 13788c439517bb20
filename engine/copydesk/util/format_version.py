"""Stamping a stored file with the oldest version of its format that can hold it."""

from typing import Any


def with_version(data: dict[str, Any], version_1: dict[str, str]) -> dict[str, Any]:
    """`version_1` lists that version's keys: under "" those at the top, and under each of these its own.

    An older Copydesk can then go on reading every file that uses nothing new, and refuses the others.
    """
    parts = [(keys, data.get(name) if name else data) for name, keys in version_1.items()]
    is_new = any(
        item and not set(item) <= set(keys.split())
        for keys, part in parts
        for item in (part if isinstance(part, list) else [part])
    )
    return {**data, "version": 2 if is_new else 1}
