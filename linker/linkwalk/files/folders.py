"""Lists the files below a folder, for corpora and for the loader's sources alike."""

import os
from dataclasses import dataclass
from pathlib import Path

# Editors' lock files and checkpoints, and the folder that macOS adds to a zip file.
_HIDDEN = (".", "~", "__MACOSX")


@dataclass(frozen=True)
class Contents:
    """Holds the files below a folder in order, and the reason for each part that could not be read."""

    files: list[Path]
    unreadable: dict[Path, str]


def contents_of(folder: Path) -> Contents:
    """Walk a folder to any depth. Symbolic links are followed, and no folder is entered twice."""
    files: list[Path] = []
    unreadable: dict[Path, str] = {}
    entered: set[Path] = set()

    def note(error: OSError) -> None:
        unreadable[Path(error.filename)] = f"cannot be read ({error.strerror})"

    for parent, folders, names in os.walk(folder, onerror=note, followlinks=True):
        if Path(parent).resolve() in entered:
            folders.clear()
            continue
        entered.add(Path(parent).resolve())
        folders[:] = sorted(name for name in folders if not name.startswith(_HIDDEN))
        for path in (Path(parent, name) for name in names if not name.startswith(_HIDDEN)):
            try:
                path.stat()  # a broken link raises here, where `is_file` would say no
                if path.is_file():
                    files.append(path)
            except OSError as error:
                note(error)
    return Contents(sorted(files), unreadable)
