"""Real weights for any test that wants them. They are fetched once, and kept beside the test servers."""

import os
from pathlib import Path

import pytest

from homebase.common.errors import HomebaseError
from homebase.llm.choose import require_runtime

FOLDER = Path(__file__).parents[1] / ".servers" / "models"

os.environ.setdefault("HOMEBASE_THREADS", "1")  # threads that share a core with other tests crawl


def real_model(name):
    """The path of its GGUF. `install` holds a file lock, so xdist's workers can all ask at once."""
    from homebase.llm.install import install

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOMEBASE_MODELS", str(FOLDER))
        try:
            require_runtime()
            return FOLDER / f"{install(name)}.gguf"
        except HomebaseError as error:
            give_up = pytest.fail if os.environ.get("HOMEBASE_TESTS_NEED_MODELS") else pytest.skip
            give_up(f"{name} cannot be had: {error}")


@pytest.fixture(scope="session")
def small_model():
    """SmolLM2 135M, a chat model."""
    return real_model("smollm2-135m")


@pytest.fixture(scope="session")
def small_t5():
    """Flan-T5 small, an encoder-decoder."""
    return real_model("google/flan-t5-small")
