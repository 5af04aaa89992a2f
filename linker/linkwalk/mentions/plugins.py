"""Loads a user's own detector by name."""

import sys
from pkgutil import resolve_name
from typing import TYPE_CHECKING, cast

from linkwalk.types.errors import InvalidInput

if TYPE_CHECKING:
    from linkwalk.mentions.detection import Detector


def detector_named(name: str) -> "Detector":
    """From `MODULE:FUNCTION`. The module may also be a file in the working folder."""
    sys.path.append("")
    try:
        found = resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise InvalidInput(f"--detector: cannot load {name!r} ({error}); give MODULE:FUNCTION") from error
    finally:
        sys.path.pop()
    if not callable(found):
        raise InvalidInput(f"--detector: {name!r} is not a function; give MODULE:FUNCTION")
    return cast("Detector", found)
