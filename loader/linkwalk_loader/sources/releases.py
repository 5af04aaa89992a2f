"""Which files a release of DBpedia or a dump of a Wikipedia has, where they are, and their published checksums."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from linkwalk_client.errors import InvalidInput
from linkwalk_loader.sources.wiki_languages import site_of

# The Databus catalogue knows some files by other names, so its releases come from the file server too.
_CLASSIC_SERVER, _DATABUS_SERVER = "https://downloads.dbpedia.org", "https://downloads.dbpedia.org/repo"
_WIKIPEDIA_SERVER = "https://dumps.wikimedia.org"
# The first two of each are needed. Not every language has the others.
_CLASSIC = (
    "labels", "page_links", "redirects", "disambiguations", "instance_types", "anchor_text", "short_abstracts"
)  # fmt: skip
_DATABUS = (
    ("generic", "labels", ""),
    ("generic", "wikilinks", ""),
    ("generic", "redirects", ""),
    ("generic", "disambiguations", ""),
    ("mappings", "instance-types", "_specific"),
    ("generic", "anchor-text", ""),
    ("text", "short-abstracts", ""),
)
NEEDED = 2
LOOKED_BACK_MONTHS = 3  # an export starts on the first of a month, and has no checksums until it is whole
_CHECKSUM = re.compile(r"^([0-9a-f]{32,64})\s+\*?(?:\S*/)?([\w=-][\w.=-]*\.bz2)\s*$", re.MULTILINE)

# Returns the text at a URL, or nothing if the server has no such file.
Read = Callable[[str], str]


class File(NamedTuple):
    """One file of a published dump."""

    url: str
    checksum: str = ""  # in hexadecimal digits, if one is published
    is_needed: bool = True

    @property
    def name(self) -> str:
        """Its name, without the rest of its URL."""
        return self.url.rpartition("/")[2]


def files_of(language: str, release: str, mirror: str | None, read: Read) -> list[File]:
    """List a release's files. `latest` is Wikipedia's newest Content File Export, or else its newest XML dump."""
    if not re.fullmatch(r"simple|[a-z]{2,3}([_-][a-z]+)*", language):
        raise InvalidInput(f"--language: {language!r} is not a Wikipedia language code such as en or de")
    server = mirror.rstrip("/") if mirror else None
    wiki = site_of(language)
    if re.fullmatch(r"\d{4}-\d\d", release):
        folder = f"{server or _CLASSIC_SERVER}/{release}/core-i18n/{language}"
        urls = [f"{folder}/{name}_{language}.ttl.bz2" for name in _CLASSIC]
        return _of_dbpedia(urls, _checksums(read(f"{folder}/_checksums.md5")))
    if re.fullmatch(r"\d{4}\.\d\d\.\d\d", release):
        urls = [
            f"{server or _DATABUS_SERVER}/dbpedia/{group}/{name}/{release}/{name}_lang={language}{variant}.ttl.bz2"
            for group, name, variant in _DATABUS
        ]
        return _of_dbpedia(urls, {})
    server = server or _WIKIPEDIA_SERVER
    if re.fullmatch(r"\d{4}-\d\d-\d\d", release):
        if not (files := _of_export(server, wiki, release, read)):
            raise InvalidInput(f"{wiki} has no finished export of {release}; check --release and --language")
        return files
    if not re.fullmatch(r"latest|\d{8}", release):
        raise InvalidInput(
            f"--release: {release!r} is like neither 2016-10 nor 2022.12.01, nor Wikipedia's latest, 2026-12-01 or "
            "20261201"
        )
    for month in _last_months() if release == "latest" else ():
        if files := _of_export(server, wiki, month, read):
            return files
    # The list for `latest` has the files under their dates.
    listed = _checksums(read(f"{server}/{wiki}/{release}/{wiki}-{release}-sha1sums.txt"))
    checksum = next((entry for name, entry in listed.items() if name.endswith("-pages-articles.xml.bz2")), "")
    return [File(f"{server}/{wiki}/{release}/{wiki}-{release}-pages-articles.xml.bz2", checksum)]


def _of_dbpedia(urls: list[str], checksums: dict[str, str]) -> list[File]:
    return [
        File(url, checksums.get(url.rpartition("/")[2], ""), number < NEEDED)
        for number, url in enumerate(urls)
    ]


def _of_export(server: str, wiki: str, date: str, read: Read) -> list[File]:
    folder = f"{server}/other/mediawiki_content_current/{wiki}/{date}/xml/bzip2"
    return [
        File(f"{folder}/{name}", checksum)
        for name, checksum in _checksums(read(f"{folder}/SHA256SUMS")).items()
    ]


def _checksums(listing: str) -> dict[str, str]:
    return {name: checksum for checksum, name in _CHECKSUM.findall(listing)}


def _last_months() -> list[str]:
    firsts = [datetime.now(UTC).date().replace(day=1)]
    while len(firsts) < LOOKED_BACK_MONTHS:
        firsts.append((firsts[-1] - timedelta(days=1)).replace(day=1))
    return [first.isoformat() for first in firsts]
