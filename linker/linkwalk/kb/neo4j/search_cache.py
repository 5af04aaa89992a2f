"""Remembers what was read from a generation, within a bound on memory."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Protocol, TypeVar

DEFAULT_MEGABYTES = 256
ENTRY_BYTES = 500  # a key, and its places in the cache's dictionaries


class Sized(Protocol):
    """A value that knows how much memory it holds."""

    def nbytes(self) -> int:
        """At least the memory that the value holds."""


Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value", bound=Sized)


class Cache:
    """A scope names a generation and its revision, so entries never go stale: they fall out of use."""

    def __init__(self, megabytes: float) -> None:
        self._entries: OrderedDict[Hashable, Any] = OrderedDict()  # the least recently used first
        self._most_bytes = megabytes * 2**20
        self.nbytes = 0
        self._lock = threading.Lock()
        self.hits = 0
        self.misses = 0

    def figures(self) -> tuple[int, int, float]:
        """Return the hits, the misses and the bytes held."""
        return self.hits, self.misses, self.nbytes

    def get_many(
        self, scope: Hashable, keys: Iterable[Key], fetch: Callable[[list[Key]], Mapping[Key, Value]]
    ) -> dict[Key, Value]:
        """Return the values of `keys`. Those not held are fetched in one call, which may leave some out."""
        wanted = list(dict.fromkeys(keys))
        with self._lock:
            found = {key: self._entries[scope, key] for key in wanted if (scope, key) in self._entries}
            for key in found:
                self._entries.move_to_end((scope, key))
            self.hits += len(found)
            self.misses += len(wanted) - len(found)
        if missing := [key for key in wanted if key not in found]:
            fetched = fetch(missing)
            with self._lock:
                for key, value in fetched.items():
                    self._keep((scope, key), value)
            found |= fetched
        return found

    def _keep(self, key: Hashable, value: Sized) -> None:
        if key not in self._entries and value.nbytes() + ENTRY_BYTES <= self._most_bytes:
            self._entries[key] = value
            self.nbytes += value.nbytes() + ENTRY_BYTES
        while self.nbytes > self._most_bytes:
            self.nbytes -= self._entries.popitem(last=False)[1].nbytes() + ENTRY_BYTES
