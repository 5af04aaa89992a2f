"""Several servers, of which the next takes over when one is down or full."""

import time
from collections.abc import Sequence
from typing import Self

from linkwalk_client.client import Client
from linkwalk_client.documents import Document
from linkwalk_client.errors import Overloaded, Unavailable
from linkwalk_client.options import Options
from linkwalk_client.results import Failure, LinkedDocument

PAUSES = (0.5, 1, 2, 4, 8, 15, 30)  # seconds between rounds of the servers: about a restart of Neo4j in all


class Pool:
    """Several servers, of which the next is tried when one is down or full."""

    def __init__(self, addresses: Sequence[str], kb: str | None, first: int = 0) -> None:
        self._clients = [Client(address, kb) for address in addresses]
        self._current = first % len(addresses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients:
            client.close()

    def link_batch(
        self, documents: Sequence[Document | Failure], options: Options | None
    ) -> list[LinkedDocument | Failure]:
        """Link documents on the first server that answers."""
        pauses, failures = list(PAUSES), 0
        while True:
            try:
                return list(self._clients[self._current].link_many(documents, options))
            except (Unavailable, Overloaded):
                self._current = (self._current + 1) % len(self._clients)
                failures += 1
                if failures % len(self._clients) == 0:
                    if not pauses:
                        raise
                    time.sleep(pauses.pop(0))
