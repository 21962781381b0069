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
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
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
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            deadline = time.monotonic() + 120
            while not _healthy(url):
                assert process.poll() is None and time.monotonic() < deadline, "llama-server did not start"
                time.sleep(0.1)
            yield url
        finally:
            process.kill()


def _healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/health", trust_env=False).is_success
