import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def test_the_compose_file_is_valid_and_publishes_on_loopback_alone():
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    command, root = ["docker-compose", "config", "--format", "json"], Path(__file__).parents[1]
    done = subprocess.run(
        command, cwd=root, env=os.environ | {"NEO4J_PASSWORD": "x" * 12}, capture_output=True, check=True
    )
    services = json.loads(done.stdout)["services"]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {
        "127.0.0.1"
    }
    assert {name for name, service in services.items() if "healthcheck" in service} == {"neo4j", "server"}
