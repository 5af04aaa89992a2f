"""Structured logs on standard error: JSON lines, or plain columns in a terminal."""

import json
import logging
import sys
from datetime import UTC, datetime
from functools import partialmethod
from typing import Any

_LOGGER = logging.getLogger("linkwalk.server")


class _Log:
    """Logs an event with named fields. A traceback has no local variables, since those could hold a secret."""

    def _write(self, level: int, event: str, *, exc_info: bool = False, **fields: Any) -> None:
        _LOGGER.log(level, event, exc_info=exc_info, extra={"fields": fields})

    info = partialmethod(_write, logging.INFO)
    warning = partialmethod(_write, logging.WARNING)
    exception = partialmethod(_write, logging.ERROR, exc_info=True)


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = dict(vars(record)["fields"])
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        timestamp = f"{datetime.fromtimestamp(record.created, UTC):%Y-%m-%dT%H:%M:%S.%fZ}"
        level = record.levelname.lower()
        if sys.stderr.isatty():
            shown = " ".join(f"{name}={value}" for name, value in sorted(fields.items()))
            return f"{timestamp} [{level:7}] {record.msg:20} {shown}"
        return json.dumps(
            fields | {"event": record.msg, "level": level, "timestamp": timestamp}, default=repr
        )


log = _Log()


def configure_logs(level: str) -> None:
    """Set up the server's log."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    _LOGGER.handlers = [handler]
    _LOGGER.propagate = False
    _LOGGER.setLevel(level.upper())
    for library in ("neo4j", "uvicorn"):  # what they report reaches the log as a call's code
        logging.getLogger(library).setLevel(logging.CRITICAL)
