"""Writes an output file so that a failure leaves the earlier one whole."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Yield a text file that takes the place of `path` once it is complete."""
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Yield the path of an empty file, which takes the place of `path` when the block ends well.

    A symbolic link keeps pointing at the result, which keeps the earlier file's permissions.
    """
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        draft.touch(exist_ok=False)
        keep_permissions(target, draft)
        draft.chmod(draft.stat().st_mode | stat.S_IWUSR)
        yield draft
        keep_permissions(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def keep_permissions(old: Path, new: Path) -> None:
    """Give `new` the mode of `old`, if that exists, and its owner and group where this user may."""
    if old.exists():
        held = old.stat()
        if hasattr(os, "chown"):  # Windows has none
            with suppress(PermissionError):
                os.chown(new, -1, held.st_gid)
                os.chown(new, held.st_uid, -1)
        shutil.copymode(old, new)
