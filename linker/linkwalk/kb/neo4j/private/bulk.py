"""Runs Neo4j's bulk importer, which turns CSV files into a new database."""

import os
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from linkwalk.kb.neo4j.private.configuration import JAVA_FLAGS
from linkwalk.kb.neo4j.private.server import installed
from linkwalk_client.errors import SetupError

ARRAY_DELIMITER = "\x1e"
HEAP_MB = 1500
LOOK_SECONDS = 0.2


def import_files(
    folder: Path,
    nodes: Mapping[str, Path],
    relationships: Mapping[str, Path],
    checkpoint: Callable[[], object],
) -> Path:
    """Import files of the folder, given by their labels or type, and return the new database's `data` folder.

    The nodes keep the ids that the files give them. `checkpoint` is called often, and raises to stop the importer.
    """
    java, classpath = installed()
    (folder / "conf").mkdir()
    command = [
        *(
            java,
            f"-Xmx{HEAP_MB}m",
            *JAVA_FLAGS,
            "org.neo4j.cli.AdminTool",
            "database",
            "import",
            "full",
            "neo4j",
        ),
        "--id-type=actual",
        "--bad-tolerance=0",
        "--multiline-fields=true",
        "--read-buffer-size=32m",
        f"--array-delimiter=U+{ord(ARRAY_DELIMITER):04X}",
        *(f"--nodes={labels}={path.name}" for labels, path in nodes.items()),
        *(f"--relationships={kind}={path.name}" for kind, path in relationships.items()),
    ]
    settings = {"CLASSPATH": classpath, "NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")}
    log = folder / "import.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(
            command,
            env=os.environ | settings,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            while process.returncode is None:
                checkpoint()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(LOOK_SECONDS)
        finally:
            process.kill()
    if process.returncode:
        lines = log.read_text(errors="replace").splitlines()
        cause = next((line for line in lines if "error" in line.lower()), f"exit status {process.returncode}")
        raise SetupError(f"Neo4j's bulk importer failed ({cause.strip()[:300]}); nothing was changed")
    return folder / "data"
