"""Keeps NumPy's matrix products on one thread while documents are linked.

They are small, so further threads only spin, and double the processor time. The setting is the whole process's, so the
caller's own comes back when the last document is done.
"""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any


class _SharedLimit:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit: Any = None

    @contextmanager
    def __call__(self) -> Iterator[None]:
        if os.environ.get("OPENBLAS_NUM_THREADS"):  # the user or the command has chosen
            yield
            return
        with self._lock:
            if not self._users:
                self._limit = self._libraries.limit(limits=1)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limit.restore_original_limits()

    @cached_property
    def _libraries(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")


one_blas_thread = _SharedLimit()
