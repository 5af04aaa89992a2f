"""Goes through the parts of a mixture on all cores. The result does not depend on how many there are."""

import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from linkwalk.kb.memory import MemoryKnowledgeBase
from linkwalk.linker.linker import Linker
from linkwalk.runtime.cores import cores
from linkwalk.training.examples import Example, Examples, examples_of
from workshop.mixture import Part

Work = Callable[[Iterable[Example]], Iterable[Any]]
_inherited: list[Callable[[int], list[Any]]] = []  # a fork gets its work through this, with no pickling


def examples_in(parts: Sequence[Part], every: int = 1) -> Examples:
    """Return the examples of the parts, or of one document in `every`."""

    def through(work: Work) -> list[Any]:
        _inherited[:] = [partial(_of_part, parts, every, work)]
        with multiprocessing.get_context("fork").Pool(cores()) as pool:
            return [one for results in pool.imap(_run, range(len(parts))) for one in results]

    return through


def _run(number: int) -> list[Any]:
    return _inherited[0](number)


def _of_part(parts: Sequence[Part], every: int, work: Work, number: int) -> list[Any]:
    _, kb, golds, weight = parts[number]
    with ExitStack() as stack:
        if not isinstance(kb, MemoryKnowledgeBase):  # a fork cannot share its parent's connection
            linker = stack.enter_context(Linker(kb.about.name, threads=1))
            kb = stack.enter_context(linker.request()).kb
        return list(work(examples_of(kb, golds[::every], weight)))
