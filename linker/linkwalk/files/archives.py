"""Opens a file that may be compressed, as its ending says."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, cast

from backports import zstd

BZIP2 = frozenset({".bz2", ".bzip2"})
# By default, Zstandard refuses the windows of over 128 MB that `zstd --long=31` writes.
_WINDOW = zstd.DecompressionParameter.window_log_max
_open_zstd = partial(zstd.open, options={_WINDOW: _WINDOW.bounds()[1]})
_OPENERS = {".gz": gzip.open, ".xz": lzma.open, ".zst": _open_zstd} | dict.fromkeys(BZIP2, bz2.open)
ARCHIVES = frozenset(_OPENERS)
DAMAGED = EOFError, zlib.error, gzip.BadGzipFile, lzma.LZMAError, zstd.ZstdError  # what reading one may raise


def inner(path: Path) -> Path:
    """Return the name without an archive's ending."""
    return path.with_suffix("") if path.suffix.lower() in ARCHIVES else path


@contextmanager
def unpacked(path: Path, raw: IO[bytes], threads: int = 1) -> Iterator[IO[bytes]]:
    """Yield the content of the open file `raw`. Only bzip2 can be unpacked by several threads."""
    suffix = path.suffix.lower()
    if suffix not in ARCHIVES:
        yield raw
    elif suffix not in BZIP2 or threads == 1:
        yield cast(IO[bytes], _OPENERS[suffix](raw))  # type: ignore[operator]
    else:
        import indexed_bzip2

        with indexed_bzip2.open(str(path), parallelization=threads) as content:
            yield content
