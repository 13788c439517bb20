"""An embedding model on this machine: which sentences mean much the same as a claim, in whatever words?"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from copydesk.models import local

_SETTING = "check.claims_search_model"
_BATCH = 16
_TOKENS = 256


class MeaningModel(local.LocalModel[list[int]]):
    setting, answer_type = _SETTING, list[int]

    def compare(self, claims: Sequence[str], sentences: Sequence[str]) -> list[list[int]]:
        """For each claim, how close each sentence is to it: a cosine, in hundredths."""

        def one_batch(folder: Path, new: set[str]) -> Iterator[dict[str, list[int]]]:
            self._tell("searching the sources by meaning")
            batch = sorted(new)
            yield dict(zip(batch, _run(folder, batch, sentences), strict=True))

        return self._answer(claims, one_batch, local.digest(sentences))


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
