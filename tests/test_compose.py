import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="module")
def services():
    if not shutil.which("docker-compose"):
        pytest.skip("docker-compose is not installed")
    command, env = (
        ["docker-compose", "config", "--format", "json"],
        {"NEO4J_PASSWORD": "x" * 12, "LINKWALK_SOURCE": "dumps"},
    )
    done = subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, check=True)
    return json.loads(done.stdout)["services"]


def test_the_compose_file_is_valid_and_publishes_on_loopback_alone(services):
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", ())} == {
        "127.0.0.1"
    }
    assert {name for name, service in services.items() if "healthcheck" in service} == {"neo4j", "server"}


def test_a_bare_folder_name_is_a_folder(services):
    source = services["loader"]["volumes"][0]
    assert (source["type"], source["source"]) == ("bind", str(ROOT / "dumps"))


@pytest.mark.parametrize(("password", "status"), [("long enough", 0), ("long/enough", 1), ("short", 1)])
def test_a_password_that_neo4j_cannot_take_stops_the_start(services, password, status):
    command = [part.replace("$$", "$") for part in services["password"]["command"]]
    assert subprocess.run(command, env=os.environ | {"CHOSEN": password}).returncode == status
