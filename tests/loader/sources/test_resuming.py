"""An import that stops while it reads goes on from its last shard."""

import os

import pyarrow.parquet as pq
import pytest

from linkwalk import SetupError
from linkwalk_loader import estimate
from linkwalk_loader.report import Report
from linkwalk_loader.sources import ntriples, rdf, shards, staging
from linkwalk_loader.sources.reading import Reading
from tests.support.graphs import label, written


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.setattr(ntriples, "BLOCK_BYTES", 2000)
    monkeypatch.setattr(shards, "SHARD_FACTS", 30)
    (tmp_path / "facts").mkdir()
    lines = [label(f"T{n}", f"Town {n}") if n % 50 else "<broken\n" for n in range(1, 401)]
    return written(tmp_path / "a.nt", "".join(lines))


def read(source, advance=lambda _: None, language="en"):
    folder, report = source.with_name("facts"), Report()
    staging.stage([source], [], Reading(report, folder, language), advance)
    objects = [
        value for path in folder.glob("*.parquet") for value in pq.read_table(path)["object"].to_pylist()
    ]
    return sorted(objects), report


def stop_halfway(source):
    shares = []

    def advance(share):
        shares.append(share)
        if sum(shares) > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        read(source, advance)


def test_reading_goes_on_where_it_stopped_and_reports_the_same(source, monkeypatch):
    stop_halfway(source)
    parsed, plain = [], rdf.read_block
    monkeypatch.setattr(
        rdf, "read_block", lambda block, report: parsed.append(block.first_line) or plain(block, report)
    )
    objects, report = read(source)
    assert objects == sorted(f"Town {n}" for n in range(1, 401) if n % 50)
    assert min(parsed) > 100 and report.skipped == {"broken lines": 8}
    assert [line.split(":")[1] for line in report.broken] == [str(n) for n in range(50, 401, 50)]
    parsed.clear()
    assert read(source) == (objects, report) and not parsed


def test_nothing_is_kept_of_a_source_that_has_changed_though_its_size_and_time_have_not(source):
    stop_halfway(source)
    before = source.stat()
    source.write_text(source.read_text().replace("Town", "City"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert {name.split()[0] for name in read(source)[0]} == {"City"}


def test_a_file_whose_facts_will_not_fit_is_refused_by_what_its_start_took(source, monkeypatch):
    monkeypatch.setattr(staging, "SAMPLE_BYTES", 8000)
    monkeypatch.setattr(estimate.shutil, "disk_usage", lambda _: type("Usage", (), {"free": 100}))
    with pytest.raises(SetupError, match="of disk"):
        read(source)
