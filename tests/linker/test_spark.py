import json
import os
import subprocess
import sys

import pytest

from linkwalk import InvalidInput
from tests.support.processes import free_port, run

pytestmark = pytest.mark.extras
SparkSession = pytest.importorskip("pyspark.sql", reason="needs the spark extra").SparkSession
link_dataframe = pytest.importorskip("linkwalk.spark").link_dataframe

ROWS = [
    ("a", "Page played with Plant in Zeppelin.", None),
    ("b", "🎸 Paris and Hector", [(2, 7), (12, 18)]),
    ("c", "short", [(0, 99)]),
    ("d", None, None),
    ("e", "Rome", []),
]
SCHEMA = "id string, text string, mentions array<struct<start: int, end: int>>"


@pytest.fixture(scope="module")
def spark():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        builder = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
        with builder.config("spark.driver.host", "127.0.0.1").getOrCreate() as spark:
            yield spark


def test_answers_are_the_commands_and_a_bad_row_or_dead_server_fails_nothing(spark, server):
    pool = [f"127.0.0.1:{free_port()}", server.grpc]
    rows = {row.id: row for row in link_dataframe(spark.createDataFrame(ROWS, SCHEMA), pool).collect()}
    lines = [
        json.dumps(
            {"id": name, "text": text, "mentions": spans and [{"start": a, "end": b} for a, b in spans]}
        )
        for name, text, spans in ROWS
        if name in "abe"
    ]
    answers = list(
        map(json.loads, run("linkwalk", "link", "--kb", "sample", stdin="\n".join(lines)).stdout.splitlines())
    )
    assert [len(answer["mentions"]) for answer in answers] == [3, 2, 0]
    for answer in answers:
        links = [link.asDict() for link in rows[answer["id"]].links]
        assert links == [{name: mention[name] for name in links[0]} for mention in answer["mentions"]]
        assert rows[answer["id"]].error is None
    assert (rows["c"].links, "past the text" in rows["c"].error, rows["d"].error) == (
        None,
        True,
        "the text is null",
    )


def test_a_missing_or_clashing_column_is_refused_before_the_job(spark):
    with pytest.raises(InvalidInput, match="it has body"):
        link_dataframe(spark.createDataFrame([], "body string"), "127.0.0.1:1")
    with pytest.raises(InvalidInput, match="already has a column 'error'"):
        link_dataframe(spark.createDataFrame([], "text string, error string"), "127.0.0.1:1")


@pytest.mark.slow
def test_spark_connect_works_too(server):
    script = f"""
from pyspark.sql import SparkSession
from linkwalk.spark import link_dataframe
builder = SparkSession.builder.remote("local[1]").config("spark.ui.enabled", "false")
spark = builder.config("spark.connect.grpc.binding.address", "127.0.0.1").getOrCreate()
frame = link_dataframe(spark.createDataFrame([("We flew to Rome.",)], "text string"), {server.grpc!r})
print(type(frame).__module__, frame.collect()[0].links[0].label)
spark.stop()
"""
    env = os.environ | {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert done.stdout == "pyspark.sql.connect.dataframe Rome\n", done.stderr
