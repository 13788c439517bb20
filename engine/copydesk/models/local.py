"""Finding, downloading and loading a model that runs on this machine.

The libraries are those of the extra `claims`. They take seconds to load, so only a new question loads them.
"""

import hashlib
import io
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Generic, NoReturn, TypeVar

from copydesk.errors import Held
from copydesk.repo.cache import Cache
from copydesk.util.text import one_line

Q = TypeVar("Q")
A = TypeVar("A")

_LIBRARIES = ("torch", "transformers", "huggingface_hub")
# Neither code nor a pickle is ever fetched.
_FILES = ["config.json", "model*.safetensors*", "*token*.json", "vocab.*", "merges.txt"]
_TOLD_BYTES = 50_000_000  # between two reports of a download
_OR_OFF = "or set `check.claims: false`."

# Posts are checked in parallel, and one reading already uses every core.
_ONE_AT_A_TIME = threading.Lock()


class LocalModel(Generic[A]):
    """`name` is a folder, which may be relative to `root`, or else a model on the Hugging Face hub."""

    setting: str  # the one that names it
    answer_type: type[A]

    def __init__(self, name: str, root: Path, answers: Cache, tell: Callable[[str], None]) -> None:
        require_extra()
        self._name, self._root, self._answers, self._tell = name, root, answers, tell

    def _answer(
        self, questions: Sequence[Q], batches: Callable[[Path, set[Q]], Iterator[dict[Q, A]]], about: str = ""
    ) -> list[A]:
        """`batches` answers those that the cache lacks. `about` stands for all else that they depend on."""
        if not questions:
            return []
        with _ONE_AT_A_TIME:
            folder = _model_folder(self._name, self.setting, self._root, self._tell)
            version, known = _version(folder), {}

            def keep(question: Q, compute: Callable[[], A]) -> None:
                key = digest((question, about))
                known[question] = self._answers.get(self.setting, key, version, self.answer_type, compute)

            for question in questions:
                with suppress(LookupError):
                    keep(question, _not_kept)
            new = set(questions) - known.keys()
            for batch in batches(folder, new) if new else ():
                for question in batch:
                    keep(question, partial(batch.__getitem__, question))
                self._answers.save()
        return [known[question] for question in questions]


def require_extra() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise Held(
            "`check.claims` is set, and the extra `copydesk[claims]` is not installed",
            fix=f"In Copydesk's own folder run `pip install '.[claims]'`, {_OR_OFF}",
        )


def mend(setting: str) -> str:
    return f"Set `{setting}` to a model of its kind with safetensors weights, {_OR_OFF}"


def _model_folder(name: str, setting: str, root: Path, tell: Callable[[str], None]) -> Path:
    folder = root / Path(name).expanduser()
    if not folder.is_dir():
        if name.startswith((".", "/", "~")) or name.count("/") > 1:
            raise Held(f"the model's folder {name} does not exist", fix=mend(setting))
        folder = _from_hub(name, setting, tell)
    if not _has_weights(folder):
        raise Held(
            f"the model {name} has no safetensors weights, and no others are loaded", fix=mend(setting)
        )
    return folder


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors"))


def _from_hub(name: str, setting: str, tell: Callable[[str], None]) -> Path:
    """Once the model is here, the hub is not asked again."""
    from huggingface_hub import snapshot_download

    fetch = partial(snapshot_download, name, allow_patterns=_FILES, ignore_patterns="*/*")
    with suppress(OSError, ValueError):
        # A download that was cut short leaves the folder with its small files only.
        if _has_weights(folder := Path(fetch(local_files_only=True))):
            return folder
    tell(doing := f"downloading the model {name}, this once")
    try:
        return Path(fetch(tqdm_class=_progress_bar(lambda amount: tell(f"{doing}: {amount}"))))
    except Exception as error:  # the hub's client passes on those of each of its transports
        status = getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)
        if status in (401, 403, 404) or isinstance(error, ValueError):
            raise Held(f"the hub has no model {name} that you may read", fix=mend(setting)) from error
        raise Held(
            f"the model {name} could not be downloaded: {_first_line(error.__cause__ or error)}",
            fix=f"Try again when the hub can be reached, name a folder in `{setting}`, {_OR_OFF}",
        ) from error


def _progress_bar(tell: Callable[[str], None]) -> Any:
    """In place of the hub's own bars, which a spinner garbles and a log never gets."""
    from tqdm import tqdm

    told = {0}

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO()})

        def display(self, *_: Any, **__: Any) -> None:
            if (step := self.n // _TOLD_BYTES) > max(told):
                told.add(step)
                tell(f"{self.n / 1e6:.0f} of {self.total / 1e6:.0f} MB")

    return Bar


@cache
def load(folder: Path, setting: str, kind: str) -> tuple[Any, Any]:
    """The tokenizer and the model. `kind` names the class of transformers that loads it."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    safely = {"trust_remote_code": False, "local_files_only": True}
    # Half precision doubles the speed of a CPU that has instructions for it, and slows any other.
    dtype = "bfloat16" if torch.cpu.get_capabilities().get("avx512_bf16") else "float32"
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
        # A model's own choice of attention may name code to fetch.
        model = getattr(transformers, kind).from_pretrained(
            folder, use_safetensors=True, dtype=dtype, attn_implementation="eager", **safely
        )
    except Exception as error:  # a damaged file raises whatever its reader does
        raise Held(f"the model in {folder} does not load: {_first_line(error)}", fix=mend(setting)) from error
    # With no file for it, a tokenizer loads empty, and the model would judge nothing but unknown words.
    if len(tokenizer) < model.config.vocab_size / 2:
        raise Held(f"the model in {folder} lacks its tokenizer.json", fix=mend(setting))
    return tokenizer, model


def _not_kept() -> NoReturn:
    """In place of an answer that the cache lacks, so that new questions can be put aside for a batch."""
    raise LookupError


def _version(folder: Path) -> str:
    files = sorted(file for pattern in _FILES for file in folder.glob(pattern))
    return digest([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


def _first_line(error: BaseException) -> str:
    return one_line(str(error).strip().partition("\n")[0])[:200] or type(error).__name__
