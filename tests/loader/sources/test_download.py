import bz2
import hashlib
import random
import re
import threading
import time
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from linkwalk import InvalidInput, Unavailable
from linkwalk_loader.sources.download import download_release
from linkwalk_loader.sources.releases import files_of
from tests.support.processes import run

CONTENT = bz2.compress(random.Random(0).randbytes(300_000))


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.agent = self.headers["User-Agent"]
        if not self.path.endswith(".bz2"):
            return self.send_list(
                self.server.lists.get(self.path.rpartition("/")[2] if "SHA" not in self.path else self.path)
            )
        if self.server.needs_contact and "@" not in self.server.agent:
            return self.send_error(403)
        if self.server.refusals:
            self.server.refusals -= 1
            self.send_response(429)
            self.send_header("Retry-After", "1")
            return self.end_headers()
        self.server.asked.append((self.path, self.headers["Range"]))
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if self.server.ranges else 0
        if "de" not in self.path.rpartition("/")[2].replace("redirects", "") or "anchor" in self.path:
            return self.send_error(404)
        if self.headers["If-Modified-Since"] == self.server.modified:
            return self.send_error(304)
        self.send_response(416 if start >= len(CONTENT) else 206 if start else 200)
        self.send_header("Last-Modified", self.server.modified)
        self.send_header("Content-Length", len(CONTENT[start:]))
        self.send_header("Content-Range", f"bytes */{len(CONTENT)}")
        self.end_headers()
        self.wfile.write(CONTENT[start : self.server.cut])

    def send_list(self, text):
        self.send_response(200 if text else 404)
        self.end_headers()
        self.wfile.write((text or "").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror():
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.cut, server.ranges, server.url = (
            [],
            None,
            True,
            f"http://127.0.0.1:{server.server_port}",
        )
        server.lists, server.refusals, server.needs_contact = {}, 0, False
        server.modified = "Sun, 01 Nov 2026 00:00:00 GMT"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("ranges", [True, False])
def test_an_interrupted_download_resumes(mirror, tmp_path, ranges):
    mirror.cut, mirror.ranges = 200_000, ranges
    with pytest.raises(Unavailable, match="again to resume"):
        download_release(tmp_path, "de", "2016-10", mirror.url)
    held, mirror.cut = (tmp_path / "labels_de.ttl.bz2.part").stat().st_size, None
    paths = download_release(tmp_path, "de", "2016-10", mirror.url)
    assert held and mirror.asked[1] == ("/2016-10/core-i18n/de/labels_de.ttl.bz2", f"bytes={held}-")
    assert [path.read_bytes() for path in paths] == [CONTENT] * 6


def test_a_refused_client_is_told_to_give_a_contact(mirror, tmp_path):
    mirror.needs_contact = True
    with pytest.raises(Unavailable, match=r"403.*--contact"):
        download_release(tmp_path, "de", "2016-10", mirror.url)
    assert len(download_release(tmp_path, "de", "2016-10", mirror.url, "ada@example.org")) == 6


def test_what_is_whole_is_not_fetched_again(mirror, tmp_path):
    (tmp_path / "labels_lang=de.ttl.bz2.part").write_bytes(CONTENT)
    command = (
        "loader",
        "download",
        tmp_path,
        "--language",
        "de",
        "--release",
        "2022.12.01",
        "--mirror",
        mirror.url,
    )
    first = run(*command)
    mirror.asked.clear()
    assert run(*command).stdout == first.stdout
    assert "has no anchor-text" in first.stderr
    assert [path for path, _ in mirror.asked] == [
        "/dbpedia/generic/anchor-text/2022.12.01/anchor-text_lang=de.ttl.bz2"
    ]
    assert (tmp_path / "labels_lang=de.ttl.bz2").read_bytes() == CONTENT
    with pytest.raises(InvalidInput, match="another folder"):
        download_release(tmp_path, "de", "2020.07.01", mirror.url)


@pytest.mark.parametrize(("language", "release"), [("xx", "2016-10"), ("../x", "2016-10"), ("de", "newest")])
def test_a_wrong_language_or_release_is_named(mirror, tmp_path, language, release):
    with pytest.raises(InvalidInput, match=r"--language|--release"):
        download_release(tmp_path, language, release, mirror.url)


def test_databus_releases_come_from_the_file_server_and_simple_english_exists():
    assert files_of("simple", "2022.12.01", None, str)[4].url == (
        "https://downloads.dbpedia.org/repo/dbpedia/mappings/instance-types/2022.12.01/"
        "instance-types_lang=simple_specific.ttl.bz2"
    )


def test_wikipedias_own_dump_is_one_file(mirror, tmp_path):
    run("loader", "download", tmp_path, "--wikipedia", "--language", "de", "--mirror", mirror.url)
    assert mirror.asked == [("/dewiki/latest/dewiki-latest-pages-articles.xml.bz2", None)]
    assert (tmp_path / "dewiki-latest-pages-articles.xml.bz2").read_bytes() == CONTENT


def test_the_latest_dump_is_fetched_again_once_there_is_a_newer_one(mirror, tmp_path):
    (path,) = download_release(tmp_path, "de", "latest", mirror.url)
    path.write_bytes(b"November's")
    assert download_release(tmp_path, "de", "latest", mirror.url)[0].read_bytes() == b"November's"
    mirror.modified = "Tue, 01 Dec 2026 00:00:00 GMT"
    assert download_release(tmp_path, "de", "latest", mirror.url)[0].read_bytes() == CONTENT


def test_a_broken_download_does_not_pass_off_the_older_dump_as_current(mirror, tmp_path):
    (path,) = download_release(tmp_path, "de", "latest", mirror.url)
    path.write_bytes(b"November's")
    mirror.modified, mirror.cut = "Tue, 01 Dec 2026 00:00:00 GMT", 1000
    with pytest.raises(Unavailable):
        download_release(tmp_path, "de", "latest", mirror.url)
    path.with_name(f"{path.name}.part").unlink()
    mirror.cut = None
    assert download_release(tmp_path, "de", "latest", mirror.url)[0].read_bytes() == CONTENT


def test_a_file_must_have_its_published_checksum(mirror, tmp_path):
    listing = "{}  dewiki-20261201-pages-articles.xml.bz2\n"
    mirror.lists["dewiki-latest-sha1sums.txt"] = listing.format("0" * 40)
    with pytest.raises(Unavailable, match="published checksum"):
        download_release(tmp_path, "de", "latest", mirror.url)
    assert not list(tmp_path.glob("dewiki*"))
    mirror.lists["dewiki-latest-sha1sums.txt"] = listing.format(hashlib.sha1(CONTENT).hexdigest())
    (tmp_path / "dewiki-latest-pages-articles.xml.bz2").write_bytes(b"November's")
    assert download_release(tmp_path, "de", "latest", mirror.url)[0].read_bytes() == CONTENT


def test_the_latest_content_file_export_replaces_an_older_dump(mirror, tmp_path):
    download_release(tmp_path, "de", "latest", mirror.url)
    month = f"{datetime.now(UTC):%Y-%m}-01"
    names = [f"dewiki-{month}-p{pages}.xml.bz2" for pages in ("1p9", "10p19")]
    listing = "".join(f"{hashlib.sha256(CONTENT).hexdigest()}  {name}\n" for name in names)
    mirror.lists[f"/other/mediawiki_content_current/dewiki/{month}/xml/bzip2/SHA256SUMS"] = listing
    assert [path.name for path in download_release(tmp_path, "de", "latest", mirror.url)] == names
    assert {path.name for path in tmp_path.glob("dewiki*")} == set(names)


def test_a_busy_server_is_asked_again_when_it_says_and_is_told_who_asks(mirror, tmp_path):
    mirror.refusals, started = 1, time.monotonic()
    assert (
        download_release(tmp_path, "de", "20261201", mirror.url, "ops@example.org")[0].read_bytes() == CONTENT
    )
    assert time.monotonic() - started >= 1
    assert re.match(r"linkwalk/\d\S* \(ops@example.org\) ", mirror.agent)
