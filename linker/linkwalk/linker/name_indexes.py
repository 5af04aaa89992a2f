"""Keeps a name matcher for the latest state of each knowledge base."""

import threading
from collections.abc import Collection, Hashable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import psutil

from linkwalk.kb.base import KnowledgeBase
from linkwalk.runtime.clock import Deadline
from linkwalk.runtime.parallel import in_background
from linkwalk_client.errors import SetupError

if TYPE_CHECKING:
    from linkwalk.matching import Matcher, MatcherModel

PATIENCE_SECONDS = 5.0  # how long calls wait for a new index before the old one answers them
BYTES_A_NAME = 1100  # at the peak of building the index


class Indexed(NamedTuple):
    """A matcher, and the state of the knowledge base that it was built from."""

    matcher: "Matcher"
    generation: str
    version: Hashable


class _Building(NamedTuple):
    version: Hashable
    opened: float
    done: Future[Indexed]


class NameIndexes:
    """The matcher's index of each knowledge base, which is built when it is first needed."""

    def __init__(self, model: Path | None) -> None:
        self.model: MatcherModel | None = None
        if model:
            from linkwalk import matching

            self.model = matching.MatcherModel.load(model)
        self._latest: dict[str, _Building] = {}
        self._ready: dict[str, Indexed] = {}
        self._slow: set[str] = set()
        self._lock = threading.Lock()
        self._one_at_a_time = threading.Lock()

    def of(self, kb: KnowledgeBase, deadline: Deadline) -> Indexed:
        """Return the index. A call with a deadline gets the last one while a new one is slow. Others wait."""
        name = kb.about.name
        building = self.prepare(kb)
        can_be_outdated = name in self._ready and deadline.remaining() is not None
        if can_be_outdated and not wait([building], 0 if name in self._slow else PATIENCE_SECONDS).done:
            self._slow.add(name)
            return self._ready[name]
        return deadline.wait_for(building)

    def has(self, name: str) -> bool:
        """Return whether an index of a knowledge base has been asked for."""
        return name in self._latest

    def keep_only(self, names: Collection[str]) -> None:
        """Forget the indexes of the knowledge bases that have been dropped."""
        with self._lock:
            self._ready = {name: index for name, index in self._ready.items() if name in names}
            self._latest = {
                name: index for name, index in self._latest.items() if name in names or not index.done.done()
            }

    def prepare(self, kb: KnowledgeBase) -> Future[Indexed]:
        """Start building, unless that has begun for this state or a later one. It goes on if the caller gives up."""
        about = kb.about
        with self._lock:
            latest = self._latest.get(about.name)
            has_failed = latest and latest.done.done() and latest.done.exception()
            if not latest or has_failed or (latest.version != about.version and latest.opened < about.opened):
                latest = _Building(about.version, about.opened, in_background(partial(self._build, kb)))
                self._latest[about.name] = latest
            return latest.done

    def _build(self, kb: KnowledgeBase) -> Indexed:
        from linkwalk.matching import Matcher

        about = kb.about
        with self._one_at_a_time:
            with self._lock:
                latest = self._latest[about.name]
            if latest.version == about.version:
                _check_fits(kb)
                built = Indexed(Matcher(kb.formal_names(), self.model), about.generation, about.version)
                self._ready[about.name] = built
                self._slow.discard(about.name)
                return built
        return latest.done.result()  # it was outdated while it waited


def _check_fits(kb: KnowledgeBase) -> None:
    described = kb.describe()
    needed = (described.entities + described.redirects) * BYTES_A_NAME
    free = psutil.virtual_memory().available
    if needed > free:
        raise SetupError(
            f"matching against {described.kb!r} needs an index of about {needed / 1e9:.1f} GB, and {free / 1e9:.1f} GB "
            "of memory are free; import a part of it with --class, or use a larger machine"
        )
