"""llama.cpp's real server on loopback."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest

_INSTALLED_BY_CI = Path(__file__).parents[2] / ".servers" / "llama" / "bin"
PROGRAM = shutil.which("llama-server", path=f"{_INSTALLED_BY_CI}{os.pathsep}{os.environ.get('PATH', '')}")


@contextmanager
def llama_server(model, *options):
    """Yields its URL."""
    if PROGRAM is None:
        pytest.skip("llama-server is not installed; .ci/run installs it where there is micromamba")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [
        PROGRAM,
        "-m",
        model,
        "--host",
        "127.0.0.1",
        "--port",
        port,
        "-t",
        "1",
        "-np",
        "1",
        "-c",
        "2048",
    ]
    with serving([*command, *options], f"{url}/health"):
        yield url


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


@contextmanager
def serving(command, health, env=None):
    """Run a server, from when its `health` URL answers."""
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 120
            while not _healthy(health):
                assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
                time.sleep(0.1)
            yield
        finally:
            process.terminate()  # so that it stops its own children


def _healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False).is_success
