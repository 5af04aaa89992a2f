"""Where linkwalk keeps what it downloads and stores."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    chosen = os.environ.get("LINKWALK_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("linkwalk")


def downloads() -> Path:
    """Jars and Java, which several homes can share."""
    chosen = os.environ.get("LINKWALK_DOWNLOADS")
    return Path(chosen).expanduser().resolve() if chosen else home() / "downloads"
