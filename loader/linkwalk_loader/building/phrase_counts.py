"""Counts how often each link's text occurs in running text, which tells how likely a phrase is to be a link."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from linkwalk.runtime.cores import cores
from linkwalk.runtime.parallel import in_parallel
from linkwalk.text.language import language_of
from linkwalk.text.phrases import texts_holding

NAMES = 100_000
TEXTS = 300


def count_phrases(
    tables: duckdb.DuckDBPyConnection, texts: Sequence[Path], language: str, *, of_names: bool
) -> None:
    """Count how often each anchor's text occurs. With `of_names`, a name that is never marked becomes an anchor too."""
    read = language_of(language).read
    cursor = tables.cursor()
    if of_names:
        cursor.execute("""
            INSERT INTO anchors
            SELECT (SELECT count(*) FROM anchors) + row_number() OVER (ORDER BY text) - 1, text, 0, NULL
            FROM (SELECT normalise(label) AS text FROM pages EXCEPT SELECT text FROM anchors)""")
    result = cursor.execute("SELECT text FROM anchors ORDER BY anchor")
    parts = [np.zeros(0, np.int64)]
    while found := result.fetchmany(NAMES):
        parts.append(read([text for (text,) in found]).name_keys)
    keys, back = np.unique(np.concatenate(parts), return_inverse=True)
    batches = (
        batch for path in texts for batch in pq.ParquetFile(path).iter_batches(TEXTS, columns=["object"])
    )
    counts = np.zeros(len(keys), np.int64)
    for places in in_parallel(
        lambda batch: texts_holding(read(batch[0].to_pylist()), keys), batches, cores()
    ):
        np.add.at(counts, places, 1)
    cursor.register("unlinked", pa.table({"anchor": np.arange(len(back)), "phrase_counts": counts[back]}))
    cursor.execute("""
        CREATE OR REPLACE TABLE anchors AS
        SELECT (row_number() OVER (ORDER BY anchor) - 1)::INTEGER AS anchor, text, count, count + phrase_counts AS seen
        FROM anchors JOIN unlinked USING (anchor) WHERE count + phrase_counts > 0""")
