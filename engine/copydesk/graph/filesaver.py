"""Checkpoints as JSON files: a folder for each thread, and each file written whole."""

import json
import os
import re
import shutil
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from copydesk.errors import BadInput
from copydesk.graph.checkpoints import Checkpoint, Write
from copydesk.graph.state import Values
from copydesk.graph.tagged import pack, unpack
from copydesk.util.files import PARTIAL, write_whole

VERSION = 1
CHECKPOINT_FILE = re.compile(r"(\d{10}-[0-9a-f]{8})\.json")
STATE_FIELDS = ("values", "input", "update")

Record = TypeVar("Record", Checkpoint, Write)


class FileSaver:
    """Keeps checkpoints in a folder, so that another process can resume a run that was paused or killed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = Path(folder).absolute()

    def ids(self, thread_id: str) -> list[str]:
        files = self._thread(thread_id).glob("*.json")
        return sorted(match[1] for file in files if (match := CHECKPOINT_FILE.fullmatch(file.name)))

    def get(self, thread_id: str, checkpoint_id: str) -> Checkpoint:
        return _read(self._checkpoint(thread_id, checkpoint_id), Checkpoint)

    def put(self, thread_id: str, checkpoint: Checkpoint) -> None:
        _write(self._checkpoint(thread_id, checkpoint.id), checkpoint)

    def get_writes(self, thread_id: str, checkpoint: Checkpoint) -> list[Write]:
        files = [self._node(thread_id, checkpoint.id, node) for node in checkpoint.ready]
        return [_read(file, Write) for file in files if file.exists()]

    def put_write(self, thread_id: str, checkpoint_id: str, write: Write) -> None:
        if self._checkpoint(thread_id, checkpoint_id).exists():
            _write(self._node(thread_id, checkpoint_id, write.node), write)

    def delete_thread(self, thread_id: object) -> None:
        # Moved aside first: a kill half-way must not leave an old checkpoint as the latest.
        with suppress(FileNotFoundError):
            aside = self._folder / f".{os.urandom(6).hex()}{PARTIAL}"
            shutil.rmtree(self._thread(str(thread_id)).rename(aside))

    def _thread(self, thread_id: str) -> Path:
        return self._folder / _file_name(thread_id)

    def _checkpoint(self, thread_id: str, checkpoint_id: str) -> Path:
        return self._thread(thread_id) / f"{checkpoint_id}.json"

    def _node(self, thread_id: str, checkpoint_id: str, node: str) -> Path:
        return self._thread(thread_id) / f"{checkpoint_id}.{_file_name(node)}.json"


def _file_name(name: str) -> str:
    """Recognisable by its start, and distinct by its hash even where the file system folds case."""
    start = re.sub(r"[^A-Za-z0-9]+", "_", name)[:32]
    return f"{start}-{sha256(name.encode(errors='surrogatepass')).hexdigest()[:20]}"


def _write(file: Path, record: Checkpoint | Write) -> None:
    fields = {
        name: _pack_values(value) if name in STATE_FIELDS else value
        for name, value in record._asdict().items()
    }
    write_whole(file, json.dumps({"version": VERSION, **fields}).encode())


def _pack_values(values: Values) -> dict[str, Any]:
    packed = {}
    for key, value in values.items():
        try:
            packed[key] = pack(value)
        except (TypeError, RecursionError) as error:
            raise TypeError(f"cannot save the key {key!r}: {error}") from error
    return packed


def _read(file: Path, kind: type[Record]) -> Record:
    try:
        fields = json.loads(file.read_bytes())
        if fields["version"] > VERSION:
            raise BadInput(
                f"the checkpoint has format version {fields['version']}, and this Copydesk reads {VERSION}",
                file=str(file),
                fix="Upgrade Copydesk.",
            )
        for name in fields.keys() & STATE_FIELDS:
            fields[name] = {key: unpack(value) for key, value in fields[name].items()}
        return kind._make(fields[name] for name in kind._fields)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        raise BadInput(
            f"the checkpoint is damaged ({type(error).__name__}: {error})",
            file=str(file),
            fix="Delete the folder that holds it, and the run will start afresh.",
        ) from error
