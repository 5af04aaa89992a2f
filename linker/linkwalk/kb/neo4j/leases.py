"""Spares a stream of short requests the round trip to Neo4j, in which each would ask what is live.

A reader may use an answer for `SECONDS` after it asked. A writer waits that long before it reports a change as made.
So every request that begins after the report sees the change.
"""

import time
from collections.abc import Hashable

from linkwalk.kb.neo4j.generation import Generation

SECONDS = 0.1


class Leases:
    """The generation that was last read for each question, with the time at which it was asked for."""

    def __init__(self) -> None:
        self._latest: dict[Hashable, tuple[float, Generation]] = {}

    def note(self, question: Hashable, asked: float, generation: Generation) -> None:
        """Remember an answer. `asked` is the monotonic time before its query was sent."""
        self._latest[question] = asked, generation

    def current(self, question: Hashable) -> Generation | None:
        """Return the last answer, if it may still be used."""
        asked, generation = self._latest.get(question, (0.0, None))
        return generation if time.monotonic() - asked < SECONDS else None


def outwait_leases() -> None:
    """Wait until no reader uses an answer from before a change that has just been committed."""
    time.sleep(SECONDS)
