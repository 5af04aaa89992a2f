"""Starts, stops and describes the private server. It outlives the command that started it."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import neo4j
import psutil
from filelock import FileLock
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from linkwalk.kb.neo4j.private.configuration import JAVA_FLAGS, neo4j_conf, size_for
from linkwalk.kb.neo4j.queries import cypher
from linkwalk.runtime.cores import machine_memory
from linkwalk.runtime.home import downloads, home
from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import SetupError

USERNAME = DATABASE = "neo4j"
START_SECONDS = 600  # recovery after a crash can replay gigabytes of log
STOP_SECONDS = 60.0


@dataclass(frozen=True)
class Access:
    """How to reach the server. Ports are kept across restarts, so that running services find it again."""

    password: str = field(repr=False)
    bolt_port: int = 0
    http_port: int = 0
    pid: int = 0
    ready: bool = False

    @property
    def uri(self) -> str:
        """The address for drivers."""
        return f"bolt://127.0.0.1:{self.bolt_port}"

    @property
    def browser(self) -> str:
        """The address of Neo4j Browser."""
        return f"http://127.0.0.1:{self.http_port}/browser/"


class PrivateServer:
    """Starts and stops the Neo4j that lives in linkwalk's home."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or home()).resolve() / "neo4j"
        self.access_file = self.folder / "access.json"
        self._home_argument = f"--home-dir={self.folder}"

    def status(self) -> Access | None:
        """Return how to reach the server, if it is running."""
        access = self._recorded()
        return access if access.ready and self._process(access) else None

    def start(self) -> Access:
        """Start the server unless it runs. Of two callers at once, one starts it and the other waits."""
        with self._lock():
            return self._start()

    def stop(self) -> bool:
        """Stop the server, by force if it is stuck, and say whether it was running."""
        with self._lock():
            return self._stop()

    def replace_data(self, data: Path, is_unused: Callable[[], bool]) -> bool:
        """Restart the server on the database in another `data` folder, and say whether that was done.

        It is done only if `is_unused`, and if nothing is committed between that answer and the server's end.
        """
        own = self.folder / "data"
        aside = data.with_name("replaced")
        with self._lock():
            committed = self._log_sizes()
            if not is_unused():
                return False
            self._stop()
            if is_replaced := self._log_sizes() == committed:
                aside.mkdir()
                # The store goes first and comes last: Neo4j makes a new one where it finds none.
                for part in ("databases", "transactions"):
                    shutil.move(own / part / DATABASE, aside / part)
                for part in ("transactions", "databases"):
                    shutil.move(data / part / DATABASE, own / part / DATABASE)
            self._start()
        return is_replaced

    def _log_sizes(self) -> dict[Path, int]:
        logs = (self.folder / "data/transactions" / DATABASE).glob("neostore.transaction.db.*")
        return {path: path.stat().st_size for path in logs}

    def _start(self) -> Access:
        access = self._recorded()
        if not self._process(access):
            access = self._launch(access)
        if not access.ready:
            self._await(access)
            access = self._record(replace(access, ready=True))
        return access

    def _stop(self) -> bool:
        access = self._recorded()
        process = self._process(access)
        if process:
            process.terminate()
            if not self._ends(access):
                notices.print(f"Neo4j did not stop in {STOP_SECONDS:.0f} s and is killed; it will recover")
                process.kill()
                if not self._ends(access):
                    raise SetupError(f"process {access.pid} does not end, even when killed; check its disk")
        return process is not None

    def _ends(self, access: Access) -> bool:
        deadline = time.monotonic() + STOP_SECONDS
        while self._process(access) and time.monotonic() < deadline:
            time.sleep(0.1)
        return not self._process(access)

    def _lock(self) -> FileLock:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.folder / "start.lock")

    def _recorded(self) -> Access:
        if not self.access_file.exists():
            return Access(password=secrets.token_hex(16))
        try:
            return Access(**json.loads(self.access_file.read_bytes()))
        except (ValueError, TypeError) as error:
            raise SetupError(
                f"{self.access_file} is damaged, and held the private Neo4j's password. Restore it from a backup, "
                f"or end that Neo4j and delete the file and {self.folder / 'data'}/*/system, which keeps "
                "the knowledge bases"
            ) from error

    def _record(self, access: Access) -> Access:
        draft = self.access_file.with_suffix(".new")
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            json.dump(asdict(access), file)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the renamed file empty
        draft.replace(self.access_file)
        return access

    def _process(self, access: Access) -> psutil.Process | None:
        """Return the recorded process, unless it has ended or its id now belongs to another program."""
        with suppress(psutil.Error):
            process = psutil.Process(access.pid)
            if self._home_argument in process.cmdline():
                return process
        return None

    def _launch(self, access: Access) -> Access:
        java, classpath = self._install()
        notices.print("Starting the private Neo4j")
        memory = size_for(machine_memory())
        bolt_port, http_port = _free_ports(access.bolt_port, access.http_port)
        (self.folder / "conf/neo4j.conf").write_text(neo4j_conf(bolt_port, http_port, memory))
        command = [
            java,
            f"-Xmx{memory.heap_mb}m",
            *JAVA_FLAGS,
            "org.neo4j.server.CommunityEntryPoint",
            self._home_argument,
            f"--config-dir={self.folder / 'conf'}",
            "--console-mode",
        ]
        with (self.folder / "logs/console.log").open("wb") as log:
            process = subprocess.Popen(
                command,
                env=os.environ | {"CLASSPATH": classpath},
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self._record(Access(access.password, bolt_port, http_port, process.pid))

    def _install(self) -> tuple[str, str]:
        from linkwalk.kb.neo4j.private.jars import locked_jars

        programs = installed()
        plugins = self.folder / "plugins"
        shutil.rmtree(plugins, ignore_errors=True)
        for name in ("conf", "logs", "plugins", "web"):  # Browser is served only if web/ exists
            (self.folder / name).mkdir(exist_ok=True)
        for jar in locked_jars():
            if jar.group in (
                "org.neo4j.gds",
                "org.neo4j.procedure",
            ):  # procedures are looked for in plugins/ alone
                shutil.copy(jar.path(downloads() / "maven"), plugins)
        return programs

    def _await(self, access: Access) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            time.sleep(0.3)
            if not self._process(access):
                break
            with suppress(DriverError, Neo4jError):
                try:
                    _run(access.uri, access.password, DATABASE, "read/ping")
                    return
                except AuthError:  # a new database still has Neo4j's default password
                    _run(access.uri, "neo4j", "system", "load/set_password", new=access.password)
        raise SetupError(f"the private Neo4j did not start; {self.folder / 'logs/console.log'} says why")


def installed() -> tuple[str, str]:
    """Return Java and the classpath of Neo4j, which are fetched if need be."""
    from linkwalk.kb.neo4j.private.jars import fetch, locked_jars
    from linkwalk.kb.neo4j.private.java import find_java

    jars = locked_jars()
    repository = downloads() / "maven"
    repository.mkdir(parents=True, exist_ok=True)
    with FileLock(downloads() / "download.lock"):
        java = find_java(downloads())
        fetch(jars, repository, os.environ.get("LINKWALK_MAVEN_MIRROR"))
    return java, os.pathsep.join(str(jar.path(repository)) for jar in jars)


def _run(uri: str, password: str, database: str, query: str, **parameters: str) -> None:
    with (
        neo4j.GraphDatabase.driver(uri, auth=(USERNAME, password), telemetry_disabled=True) as driver,
        driver.session(database=database) as session,
    ):
        session.run(cypher(query), parameters).consume()


def _free_ports(bolt: int, http: int) -> tuple[int, int]:
    with _listen(bolt) as first, _listen(http) as second:
        return first.getsockname()[1], second.getsockname()[1]


def _listen(preferred: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", preferred))
    except OSError:
        return socket.create_server(("127.0.0.1", 0))
