"""Recognises the tables that Microsoft's GraphRAG writes into its output folder."""

import re
from pathlib import Path

from linkwalk.files.table import has_header

# Its ids are drawn anew at each indexing, while a title is unique and stays.
ENTITY_COLUMNS = {"id": "title", "name": "title", "same_as": "id"}
_ENTITIES = "entities.parquet", "create_final_entities.parquet"
_OTHER_TABLES = re.compile(
    r"((create_final_)?(communities|community_reports|covariates|documents|nodes|text_units)|embeddings\..*)\.parquet"
)


def is_entities(path: Path) -> bool:
    """Return whether a file is GraphRAG's table of entities."""
    return (
        path.name in _ENTITIES and path.is_file() and has_header(path, [("title",), ("human_readable_id",)])
    )


def is_other_table(path: Path) -> bool:
    """Return whether a file is one of GraphRAG's tables that hold neither entities nor relationships."""
    siblings = map(path.with_name, _ENTITIES)
    return bool(_OTHER_TABLES.fullmatch(path.name)) and any(map(is_entities, siblings))
