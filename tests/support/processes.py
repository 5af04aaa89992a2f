"""Runs the commands, in this process or as real ones."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import grpc
import psutil
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from linkwalk.runtime import terminal


def program(name):
    return str(Path(sys.executable).with_name(name))


def run(name, *arguments, stdin="", env=None, status=0, in_process=True):
    """Runs a command. A process of its own costs a second or two, so that is only for tests about the process."""
    command = [program(name), *map(str, arguments)]
    given = stdin.encode() if isinstance(stdin, str) else stdin
    if in_process:
        done = _call(command, given, env or {})
    else:
        done = subprocess.run(command, input=given, capture_output=True, env=os.environ | (env or {}))
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def _call(command, stdin, env):
    app = import_module(f"linkwalk_cli.{Path(command[0]).name}").app
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        streams = [stack.enter_context(tempfile.TemporaryFile("w+", encoding="utf-8")) for _ in range(3)]
        streams[0].buffer.write(stdin)
        streams[0].seek(0)
        for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
            patch.setattr(sys, name, stream)
        for name, value in env.items():
            patch.setenv(name, value)
        with pytest.raises(SystemExit) as ending:
            terminal.run(lambda: app(command[1:], prog_name=Path(command[0]).name))
        status = ending.value.code or 0
        if isinstance(status, str):
            print(status, file=sys.stderr)
            status = 1
        for stream in streams[1:]:
            stream.seek(0)
        return subprocess.CompletedProcess(
            command, status, streams[1].buffer.read(), streams[2].buffer.read()
        )


def one_line_error(name, *arguments, **keywords):
    """The last line of a command that fails, which must be its only error."""
    lines = run(name, *arguments, status=1, **keywords).stderr.splitlines()
    assert [line for line in lines if line.startswith("error: ")] == lines[-1:]
    return lines[-1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass
class Server:
    process: subprocess.Popen
    log: Path
    grpc: str = ""
    http: str = ""

    def workers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "spawn_main" in str(child.cmdline())]

    def events(self, name):
        lines = self.log.read_text().split("\n")[:-1]
        return [
            event for line in lines if line.startswith("{") and (event := json.loads(line))["event"] == name
        ]


@contextmanager
def running_server(*arguments, env=None, workers=1, programs=None):
    """`programs` is another installation's folder of commands."""
    arguments = (*arguments, "--workers", workers) if workers else arguments
    with tempfile.NamedTemporaryFile() as log:
        path = programs / "linkwalk" if programs else program("linkwalk")
        command = [path, "serve", "--port", "0", "--http-port", "0", *map(str, arguments)]
        server = Server(subprocess.Popen(command, stderr=log, env=os.environ | (env or {})), Path(log.name))
        try:
            wait_until(lambda: server.events("listening") or server.process.poll() is not None, 280)
            assert server.process.poll() is None, server.log.read_text()
            (listening,) = server.events("listening")
            server.grpc, server.http = listening["grpc"], listening["http"]
            yield server
        finally:
            server.process.terminate()
            server.process.wait(60)


def within_a_gigabyte(script, *arguments):
    """Runs Python code in a process that can allocate no more than that."""
    limit = "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))\n"
    return subprocess.run([sys.executable, "-c", limit + script, *arguments], capture_output=True, text=True)


def health(server, service=""):
    with grpc.insecure_channel(server.grpc) as channel:
        status = (
            health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=service)).status
        )
    return health_pb2.HealthCheckResponse.ServingStatus.Name(status)
