"""Finds a Java that Neo4j 5.26 supports, or installs one."""

import asyncio
import os
import re
import shutil
import subprocess
from pathlib import Path

from linkwalk.runtime.terminal import notices
from linkwalk_client.errors import SetupError

SUPPORTED = ("17", "21")


def find_java(downloads: Path) -> str:
    """Return a Java that Neo4j runs on, which is downloaded if the machine has none."""
    prefix = downloads / "java"
    finished = prefix / "installed"
    java_home = os.environ.get("JAVA_HOME")
    for java in (java_home and shutil.which("java", path=Path(java_home, "bin")), shutil.which("java")):
        if java and _major_version(java) in SUPPORTED:
            return java
    if not finished.exists():
        notices.print("Installing Java 21, since this machine has neither 17 nor 21")
        asyncio.run(_install(prefix, downloads / "conda"))
        finished.touch()
    return str(prefix / "lib/jvm/bin/java")


def _major_version(java: str) -> str | None:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    found = re.search(r'version "(\d+)', banner)
    return found and found[1]


async def _install(prefix: Path, cache: Path) -> None:
    import rattler

    try:
        packages = await rattler.solve(
            ["conda-forge"], ["openjdk 21.*"], virtual_packages=rattler.VirtualPackage.detect()
        )
        await rattler.install(packages, prefix, cache_dir=cache, show_progress=False)
    except Exception as error:  # rattler's errors share no base class
        raise SetupError(f"cannot install Java ({error}); install Java 17 or 21 and set JAVA_HOME") from error
