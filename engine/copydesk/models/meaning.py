"""An embedding model on this machine: which sentences mean much the same as a claim, in whatever words?"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from copydesk.models import local
from copydesk.repo.cache import Cache

_SETTING = "check.claims_search_model"
_BATCH = 16
_TOKENS = 256


class MeaningModel:
    def __init__(self, name: str, root: Path, answers: Cache, tell: Callable[[str], None]) -> None:
        self._name, self._root, self._answers, self._tell = name, root, answers, tell

    def compare(self, claims: Sequence[str], sentences: Sequence[str]) -> list[list[int]]:
        """For each claim, how close each sentence is to it: a cosine, in hundredths."""
        if not claims:
            return []
        with local.ONE_AT_A_TIME:
            folder = local.model_folder(self._name, _SETTING, self._root, self._tell)
            version, among = local.model_version(folder), local.digest(sentences)

            def kept(claim: str, compute: Callable[[], list[int]]) -> list[int]:
                return self._answers.get("meaning", local.digest((claim, among)), version, list[int], compute)

            rows = {}
            for claim in claims:
                with suppress(LookupError):
                    rows[claim] = kept(claim, local.not_kept)
            if new := sorted(set(claims) - rows.keys()):
                self._tell("searching the sources by meaning")
                for claim, row in zip(new, _run(folder, new, sentences), strict=True):
                    rows[claim] = kept(claim, partial(list, row))
                self._answers.save()
        return [rows[claim] for claim in claims]


def _run(folder: Path, claims: Sequence[str], sentences: Sequence[str]) -> list[list[int]]:
    return list((100 * _vectors(folder, claims) @ _vectors(folder, sentences).T).round().int().tolist())


def _vectors(folder: Path, texts: Sequence[str]) -> Any:
    """The mean of each text's tokens, at a length of one."""
    import torch

    tokenizer, model = local.load(folder, _SETTING, "AutoModel")
    sums = []
    for done in range(0, len(texts), _BATCH):
        batch = list(texts[done : done + _BATCH])
        given = tokenizer(batch, padding=True, truncation=True, max_length=_TOKENS, return_tensors="pt")
        with torch.inference_mode():
            sums.append((model(**given)[0].float() * given["attention_mask"].unsqueeze(-1)).sum(1))
    return torch.nn.functional.normalize(torch.cat(sums))
