"""What many branches hold that one other lacks, found with four Git commands however many there are."""

import os
from collections.abc import Collection, Iterator

from copydesk.repo.git import Repo, is_zero
from copydesk.repo.snapshot import Committed

_RAW = ("--raw", "-r", "-z", "--no-abbrev", "--no-renames")


def unmerged_paths(base: Committed, tips: Collection[str]) -> dict[str, list[str]]:
    """For each tip, the files that it changed since it left `base`, to bytes that `base` has not had since.

    So nothing is left of a branch that was merged, squashed or rebased into it.
    """
    repo, found = base.repo, dict[str, list[str]]()
    if not (base.commit and tips):
        return found
    history = repo.run("rev-list", "--topo-order", base.commit).decode().split()
    age = {commit: number for number, commit in enumerate(history)}
    if not (forks := _fork_points(repo, base.commit, tips, age)):
        return found
    recent = _lines(history[: max(age[fork] for fork in forks.values())])
    newest: dict[tuple[str, str], int] = {}  # the age of the last commit that gave a path these bytes
    for commit, path, blob in _changes(repo.run("diff-tree", *_RAW, "--stdin", stdin=recent)):
        newest.setdefault((path, blob), age[commit])
    pairs = _lines([f"{tip} {fork}" for tip, fork in forks.items()])
    for tip, path, blob in _changes(repo.run("diff-tree", *_RAW, "--stdin", stdin=pairs)):
        is_there = base.blob(path) == (None if is_zero(blob) else blob)
        # Bytes that the base had only before the branch left it are a revert, which is work too.
        if not is_there and newest.get((path, blob), len(history)) >= age[forks[tip]]:
            found.setdefault(tip, []).append(path)
    return found


def _fork_points(repo: Repo, base: str, tips: Collection[str], age: dict[str, int]) -> dict[str, str]:
    """For each tip that `base` lacks, the newest commit of `base` that it has, if it has any."""
    listed = repo.run("rev-list", "--parents", "--topo-order", "--stdin", stdin=_lines([*tips, f"^{base}"]))
    own = {commit: parents for commit, *parents in map(str.split, listed.decode().splitlines())}
    forks = {commit: commit for commit in age}
    for commit, parents in reversed(own.items()):
        if reached := [forks[parent] for parent in parents if parent in forks]:
            forks[commit] = min(reached, key=age.__getitem__)
    return {tip: forks[tip] for tip in tips if tip in own and tip in forks}


def _changes(output: bytes) -> Iterator[tuple[str, str, str]]:
    """The commit, the path and the new blob of each change."""
    fields, commit = iter(os.fsdecode(output).split("\0")[:-1]), ""
    for field in map(str.strip, fields):
        if field.startswith(":"):
            yield commit, next(fields), field.split()[3]
        else:
            commit = field


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
