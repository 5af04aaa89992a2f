"""What both commands share: progress on standard error, and failures as one line."""

import errno
import os
import sys
from collections.abc import Callable
from io import TextIOWrapper
from typing import cast

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from linkwalk_client.errors import LinkwalkError

notices = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress_bars() -> Progress:
    """Return bars that are drawn on standard error."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    return Progress(
        *columns, TimeElapsedColumn(), console=notices, refresh_per_second=2, redirect_stdout=False
    )


def printable(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in text)


def warn(message: str) -> None:
    """Print a warning on standard error."""
    notices.print(f"warning: {printable(message)}")


def skipped(message: str) -> None:
    """Say on standard error that something was passed over."""
    notices.print(f"skipped {printable(message)}")


def run(command: Callable[[], object]) -> None:
    """Run a command, and turn an error of linkwalk's into one line and an exit status."""
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8")
    try:
        command()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except LinkwalkError as error:
        sys.exit(f"error: {printable(str(error))}")
    except OSError as error:
        cure = (
            "; free some space, or move LINKWALK_HOME to a larger disk" if error.errno == errno.ENOSPC else ""
        )
        sys.exit(f"error: {error}{cure}")
