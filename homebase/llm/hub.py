"""Fetching files from Hugging Face, through huggingface_hub.

Its `hf_hub_download` deletes a download that breaks off, and checks only the size of one that finishes. So
this calls the `http_get` beneath it, which can carry on from an earlier run, and checks the SHA-256 itself.
"""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import httpx2
from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_url, logging
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from homebase.common.disk.file_identity import file_digest
from homebase.common.errors import BadInput
from homebase.llm.model import ModelError

constants.HF_HUB_DISABLE_TELEMETRY = True  # or it tells the hub which other programs are on this machine
logging.set_verbosity_error()  # its warnings would print signed addresses across the progress bar


@dataclass(frozen=True)
class HubFile:
    repo: str
    name: str
    size: int | None
    sha256: str | None

    def path(self, folder: Path) -> Path:
        return folder / Path(self.name).name

    def partial(self, folder: Path) -> Path:
        """Named by its hash, so that a file which has changed on the hub is not joined to its old start."""
        return folder / f"{Path(self.name).name}.{(self.sha256 or '')[:16]}.part"


def find(repo: str, name: str) -> HubFile | None:
    """The file of that name on the repository's main branch."""
    with _explained(repo, f"I can't reach {constants.ENDPOINT}", "Check the connection."):
        try:
            found = get_hf_file_metadata(hf_hub_url(repo, name))
        except errors.HfHubHTTPError as error:
            if error.response.status_code == 404:
                return None
            raise
    digest = re.fullmatch(r"[0-9a-f]{64}", found.etag or "")  # a small file's is its Git hash
    return HubFile(repo, name, found.size, digest[0] if digest else None)


def fetch(file: HubFile, folder: Path, progress: Callable[[int], None] = lambda done: None) -> Path:
    """Carry on from whatever an earlier attempt left in `folder`, and check the result."""
    part, target = file.partial(folder), file.path(folder)
    if file.sha256 and target.is_file():
        target.replace(part)
    resumable = file.sha256 and part.is_file() and part.stat().st_size <= (file.size or 0)
    with (
        part.open("ab" if resumable else "wb") as out,
        _explained(file.repo, f"The download of {file.name} broke off", "Run this again to carry on."),
    ):
        http_get(
            hf_hub_url(file.repo, file.name),
            out,
            resume_size=out.tell(),
            expected_size=file.size,
            headers=build_hf_headers() | {"Accept-Encoding": "identity"},
            tqdm_class=_progress_bar(lambda: progress(out.tell())),
        )
    if file.sha256 and file_digest(part) != file.sha256:
        part.unlink()
        raise ModelError(f"{file.name} failed its SHA-256 check, so I threw it away. Run this again.")
    progress(part.stat().st_size)
    return part.replace(target)


def _progress_bar(report: Callable[[], None]) -> Any:
    """What `http_get` takes in place of tqdm. It draws nothing, and calls `report` for each chunk."""
    return lambda **_: nullcontext(SimpleNamespace(update=lambda size: report()))


@contextmanager
def _explained(repo: str, what_failed: str, advice: str) -> Iterator[None]:
    """Turn the library's errors into ones that say what to do."""
    token = os.environ.get("HF_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):  # the library's error would show the token
        raise ModelError("HF_TOKEN holds characters that no token has. Set it again.")
    try:
        yield
    except errors.OfflineModeIsEnabled:
        raise ModelError(
            f"HF_HUB_OFFLINE is set, so I won't fetch {repo}. Unset it, or give a folder."
        ) from None
    except errors.HFValidationError:
        raise BadInput(f"No model on the hub can be called {repo}. Check the name.") from None
    except errors.HfHubHTTPError as error:
        if (status := error.response.status_code) in (401, 403):
            raise ModelError(
                f"The hub refused {repo}. Check the name; a private or gated model needs HF_TOKEN."
            ) from None
        raise ModelError(f"The hub answered with error {status}. Try again later.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno:  # the disk's trouble, not the hub's
            raise
        reason = str(error).partition("\n")[0]
        raise ModelError(f"{what_failed} ({reason}). {advice}") from None
