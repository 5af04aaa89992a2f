"""Where linkwalk keeps what it downloads and stores."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def home() -> Path:
    """Return the folder of the private server, the extracts and the scratch files."""
    chosen = os.environ.get("LINKWALK_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("linkwalk")


def downloads() -> Path:
    """Return the folder for jars and Java, which several homes can share."""
    chosen = os.environ.get("LINKWALK_DOWNLOADS")
    return Path(chosen).expanduser().resolve() if chosen else home() / "downloads"


def private_folder(folder: Path) -> Path:
    """Make a folder that only its owner can enter, for copies of what the database keeps behind a password."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        with suppress(PermissionError):  # it is another user's, who has chosen to share it
            folder.chmod(0o700)
    return folder
