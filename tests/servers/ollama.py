"""Ollama's real server on loopback."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.servers.llama import free_port, serving

_INSTALLED_BY_CI = Path(__file__).parents[2] / ".servers" / "ollama" / "bin"
PROGRAM = shutil.which("ollama", path=f"{_INSTALLED_BY_CI}{os.pathsep}{os.environ.get('PATH', '')}")
_TURN = "<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n"
_CHATML = "{{ range .Messages }}" + _TURN + "{{ end }}<|im_start|>assistant\n"


@contextmanager
def ollama_server(model, folder):
    """Yields its URL. It serves the GGUF as "small", and keeps everything in `folder`."""
    if PROGRAM is None:
        pytest.skip("ollama is not installed; .ci/run installs it where there is micromamba")
    url = f"http://127.0.0.1:{free_port()}"
    env = {"HOME": str(folder), "OLLAMA_HOST": url, "OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text(f'FROM {model}\nPARAMETER num_thread 1\nTEMPLATE """{_CHATML}"""\n')
    with serving([PROGRAM, "serve"], url, env):
        subprocess.run([PROGRAM, "create", "small"], cwd=folder, env=env, check=True, capture_output=True)
        yield url
