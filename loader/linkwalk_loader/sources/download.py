"""Downloads the files of a DBpedia release, or the dump of a Wikipedia, that the loader reads."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path

import requests
from filelock import FileLock, Timeout
from requests.adapters import HTTPAdapter, Retry
from rich.progress import Progress

from linkwalk.runtime.terminal import notices, progress_bars
from linkwalk_client.errors import InvalidInput, SetupError, Unavailable
from linkwalk_loader.sources.releases import File, files_of

CHUNK_BYTES = 2**16
TIMEOUT_SECONDS = 60
_RETRY = Retry(
    5, connect=1, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)
_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}  # by the number of digits
_OF_WIKIPEDIA = re.compile(r"\w+wiki-(\d{4}-\d\d-\d\d-p\w+|latest-pages-articles)\.xml\.bz2(\.part)?")


def download_release(
    folder: Path, language: str, release: str, mirror: str | None = None, contact: str = ""
) -> list[Path]:
    """Download what the folder lacks of a release. `contact` tells the server's operators whom to write to."""
    if not (contact.isascii() and contact.isprintable()):
        raise InvalidInput("--contact must be an e-mail address or a URL, in ASCII")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (
            FileLock(folder / ".download.lock", timeout=0),
            requests.Session() as session,
            progress_bars() as bars,
        ):
            agent = f"linkwalk/{version('linkwalk')}" + (f" ({contact})" if contact else "")
            session.headers.update(
                {
                    "User-Agent": f"{agent} requests/{requests.__version__}",
                    "Accept-Encoding": "identity",
                }
            )
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=_RETRY))
            downloader = _Downloader(session, folder, bars)
            files = files_of(language.lower(), release, mirror, downloader.text_at)
            _claim(folder, f"{release} {language.lower()}")
            paths = list(downloader.download(files))
            if release == "latest":
                _remove_older(folder, paths)
            return paths
    except Timeout as error:
        raise SetupError(f"another download is writing to {folder}; wait for it to finish") from error
    except requests.RequestException as error:
        cause = error.response.status_code if error.response is not None else type(error).__name__
        url = error.request.url if error.request else f"the release {release}"
        cure = "run the command again to resume"
        if cause == HTTPStatus.FORBIDDEN:
            cure = "Wikimedia refuses a client that names nobody, so give your e-mail address or URL with --contact"
        raise Unavailable(f"cannot download {url} ({cause}); {cure}") from error


def _claim(folder: Path, release: str) -> None:
    """Record the folder's release. Releases share file names, so one would be taken for the other."""
    record = folder / ".release"
    if (
        record.exists()
        and any(folder.glob("*.bz2*"))
        and (held := record.read_text(encoding="utf-8")) != release
    ):
        raise InvalidInput(f"{folder} holds the release {held}; download {release} into another folder")
    record.write_text(release, encoding="utf-8")


def _remove_older(folder: Path, current: list[Path]) -> None:
    """Delete the dump that an earlier download of `latest` left, which an import would read beside the new one."""
    for path in sorted(folder.iterdir()):
        if _OF_WIKIPEDIA.fullmatch(path.name) and path not in current:
            notices.print(f"Removing {path.name}, which the new dump replaces")
            path.unlink()


def _note(path: Path, kind: str) -> Path:
    """Return the hidden file that records something of a download."""
    return path.with_name(f".{path.name}.{kind}")


def _noted(path: Path, kind: str) -> str:
    return _note(path, kind).read_text("ascii") if _note(path, kind).exists() else ""


@dataclass(frozen=True)
class _Downloader:
    """Notes a file's date and checksum only once it is whole. Its `.part` has a date of its own."""

    session: requests.Session
    folder: Path
    bars: Progress

    def text_at(self, url: str) -> str:
        response = self.session.get(url, timeout=TIMEOUT_SECONDS)
        if response.status_code == 404:
            return ""
        response.raise_for_status()
        return response.text

    def download(self, files: list[File]) -> Iterator[Path]:
        for file in files:
            path = self.folder / file.name
            if self._is_current(file, path) or self._fetch(file, path):
                yield path
            elif file.is_needed:
                raise InvalidInput(f"there is no {file.url}; check --release and --language")
            else:
                notices.print(f"This release has no {path.name}; linking works without it")

    def _is_current(self, file: File, path: Path) -> bool:
        if not path.exists():
            return False
        if not file.checksum:
            return "-latest-" not in path.name  # that is another file each month
        if _noted(path, "checksum") != file.checksum and not _has_checksum(path, file.checksum):
            _note(path, "date").unlink(missing_ok=True)
            return False
        _note(path, "checksum").write_text(file.checksum, "ascii")
        return True

    def _fetch(self, file: File, path: Path) -> bool:
        """Continue the `.part` file, and rename it once it is whole. Return False if the server has no such file."""
        part = path.with_name(f"{path.name}.part")
        held = part.stat().st_size if part.exists() else 0
        headers = {"Range": f"bytes={held}-", "If-Range": _noted(path, "part-date")} if held else {}
        if path.exists() and not part.exists():
            headers["If-Modified-Since"] = _noted(path, "date")
        headers = {name: value for name, value in headers.items() if value}
        with self.session.get(file.url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code in (304, 404):
                return response.status_code == 304
            if not (held and response.status_code == 416):
                response.raise_for_status()
                date = response.headers.get("Last-Modified", "")
                _note(path, "part-date").write_text(date, "ascii", "replace")
                self._append(response, part, held if response.status_code == 206 else 0)
            elif response.headers.get("Content-Range") != f"bytes */{held}":
                part.unlink()
                return self._fetch(file, path)
        if fault := _fault_in(part, file):
            part.unlink()
            raise Unavailable(f"{file.url} {fault}")
        part.replace(path)
        _note(path, "date").write_text(_noted(path, "part-date"), "ascii")
        _note(path, "checksum").write_text(file.checksum, "ascii")
        return True

    def _append(self, response: requests.Response, part: Path, held: int) -> None:
        total = held + int(response.headers.get("Content-Length", 0))
        task = self.bars.add_task(part.stem, total=total, completed=held)
        with part.open("ab" if held else "wb") as out:
            for chunk in response.iter_content(CHUNK_BYTES):
                self.bars.advance(task, out.write(chunk))


def _fault_in(part: Path, file: File) -> str:
    with part.open("rb") as content:
        if content.read(3) != b"BZh":
            return "sent something other than a bzip2 archive; check the address, or any proxy"
    if file.checksum and not _has_checksum(part, file.checksum):
        return "does not have its published checksum, and was deleted; run the command again"
    return ""


def _has_checksum(path: Path, checksum: str) -> bool:
    with path.open("rb") as content:
        return hashlib.file_digest(content, _ALGORITHMS.get(len(checksum), "sha256")).hexdigest() == checksum
