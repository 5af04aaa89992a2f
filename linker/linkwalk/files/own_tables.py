"""Lists the columns of the tables that `link` writes, by which a corpus tells them from its documents."""

import re

MENTION_COLUMNS = tuple("id text start end uri label confidence types description same_as".split())
SUMMARY_COLUMNS = tuple("uri label mentions documents types description".split())
DOUBT_COLUMNS = tuple(
    "action name entity label mentions confidence linked context document alternatives".split()
)
NEW_NAME_COLUMNS = tuple("id name aliases type mentions documents example nearest".split())
REVIEW_COLUMNS = NEW_NAME_COLUMNS[4:]  # these help to choose the rows, and say nothing of the entities
HEADERS = MENTION_COLUMNS, SUMMARY_COLUMNS, DOUBT_COLUMNS, NEW_NAME_COLUMNS


def is_own_header(line: str) -> bool:
    """Return whether a line opens one of these tables, which a spreadsheet may have saved again."""
    titles = tuple(re.split(r"[,;\t]", line.strip().replace('"', "")))
    return titles in HEADERS or titles[: len(DOUBT_COLUMNS)] == DOUBT_COLUMNS
