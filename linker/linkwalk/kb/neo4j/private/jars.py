"""Fetches the jars named in neo4j.lock. They are GPL-3, so they are run as a process and never shipped."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import requests

from linkwalk.runtime.terminal import progress_bars
from linkwalk_client.errors import SetupError

CENTRAL = "https://repo.maven.apache.org/maven2"


@dataclass(frozen=True)
class Jar:
    """A file of Maven Central, with its checksum."""

    sha256: str
    group: str
    artifact: str
    version: str
    classifier: str = ""

    def path(self, repository: Path) -> Path:
        """Return the jar's place in a local repository."""
        name = "-".join(filter(None, (self.artifact, self.version, self.classifier)))
        return repository.joinpath(*self.group.split("."), self.artifact, self.version, f"{name}.jar")

    def is_whole(self, repository: Path) -> bool:
        """Return whether the repository has the jar, undamaged."""
        path = self.path(repository)
        return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def locked_jars() -> list[Jar]:
    """Return the jars that the private server needs."""
    lines = files("linkwalk.kb.neo4j.private").joinpath("neo4j.lock").read_text(encoding="utf-8").splitlines()
    return [Jar(*line.replace(" ", ":").split(":")) for line in lines if not line.startswith("#")]


def fetch(jars: list[Jar], repository: Path, mirror: str | None = None) -> None:
    """Download the jars that are missing or damaged, so that an interrupted run resumes where it stopped."""
    missing = [jar for jar in jars if not jar.is_whole(repository)]
    if not missing:
        return

    def download(jar: Jar) -> None:
        path = jar.path(repository)
        try:
            reply = session.get(
                f"{(mirror or CENTRAL).rstrip('/')}/{jar.path(Path()).as_posix()}", timeout=60
            )
            reply.raise_for_status()
        except requests.RequestException as error:
            raise SetupError(
                f"cannot download {jar.artifact} {jar.version} for Neo4j ({error}); "
                "run the command again to resume, or set NEO4J_URI to use your own server"
            ) from error
        if hashlib.sha256(reply.content).hexdigest() != jar.sha256:
            raise SetupError(f"{jar.artifact} {jar.version} fails its checksum; check your proxy or mirror")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(reply.content)

    with requests.Session() as session, ThreadPoolExecutor(8) as pool, progress_bars() as bars:
        for _ in bars.track(pool.map(download, missing), len(missing), description="Fetching Neo4j"):
            pass
