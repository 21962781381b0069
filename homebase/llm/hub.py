"""Fetching files from Hugging Face. huggingface_hub is not used, as it discards a broken download."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import httpx

from homebase.llm.model import ModelError
from homebase.llm.weights import sha256
from homebase.network import tls_context

_STALLS = 3  # attempts in a row that bring nothing new


@dataclass(frozen=True)
class HubFile:
    name: str
    url: str
    size: int | None
    sha256: str | None


class Hub:
    """One repository's main branch."""

    def __init__(self, repo: str) -> None:
        if _is_on("HF_HUB_OFFLINE"):
            raise ModelError(f"HF_HUB_OFFLINE is set, so I won't fetch {repo}. Unset it, or give a folder.")
        self.repo = repo
        self._endpoint = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
        token = _token()  # httpx drops it on a redirect to another host
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {token}"} if token else {})
        self._client = httpx.Client(
            headers=headers, timeout=_seconds("HF_HUB_DOWNLOAD_TIMEOUT"), verify=tls_context()
        )

    def find(self, name: str) -> HubFile | None:
        url = f"{self._endpoint}/{self.repo}/resolve/main/{quote(name)}"
        try:
            response = self._client.head(url, timeout=_seconds("HF_HUB_ETAG_TIMEOUT"))
            for _ in range(5):
                # The hub puts a large file's hash on the redirect to its storage, which has another ETag
                if response.next_request and "x-linked-size" not in response.headers:
                    response = self._client.send(response.next_request)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ModelError(f"I can't reach {self._endpoint} ({error}). Check the connection.") from None
        if response.status_code == 404:
            return None
        self._require_success(response)
        headers = response.headers
        size = headers.get("x-linked-size") or headers.get("content-length", "")
        digest = re.search(r"\b[0-9a-f]{64}\b", headers.get("x-linked-etag") or headers.get("etag", ""))
        return HubFile(name, url, int(size) if size.isdecimal() else None, digest[0] if digest else None)

    def fetch(self, file: HubFile, folder: Path, progress: Callable[[int], None] = lambda done: None) -> Path:
        """Carry on from whatever an earlier attempt left in `folder`, and check the result."""
        part, target = partial(file, folder), folder / Path(file.name).name
        if not file.sha256:  # with nothing to check the join against, start again
            part.unlink(missing_ok=True)
        elif target.is_file():
            target.replace(part)
        part.touch()
        stalls, furthest = 0, part.stat().st_size
        while part.stat().st_size != file.size:
            try:
                self._continue(file, part, progress)
                break
            except httpx.HTTPError as error:
                stalls = 0 if part.stat().st_size > furthest else stalls + 1
                furthest = max(furthest, part.stat().st_size)
                if stalls == _STALLS:
                    raise ModelError(
                        f"The download of {file.name} broke off ({error}). Run this again to carry on."
                    ) from None
                time.sleep(stalls / 2)
        if file.sha256 and sha256(part) != file.sha256:
            part.unlink()
            raise ModelError(f"{file.name} failed its SHA-256 check, so I threw it away. Run this again.")
        progress(part.stat().st_size)
        return part.replace(target)

    def close(self) -> None:
        self._client.close()

    def _continue(self, file: HubFile, part: Path, progress: Callable[[int], None]) -> None:
        done = part.stat().st_size if part.stat().st_size < (file.size or 0) else 0
        headers = {"Range": f"bytes={done}-"} if done else {}
        with self._client.stream("GET", file.url, headers=headers, follow_redirects=True) as response:
            self._require_success(response)
            if response.status_code != 206:  # the server sent the whole file regardless
                done = 0
            with part.open("ab" if done else "wb") as out:
                for chunk in response.iter_bytes():
                    done += out.write(chunk)
                    progress(done)
        if done < (file.size or 0):
            raise httpx.ReadError("it ended early")

    def _require_success(self, response: httpx.Response) -> None:
        if response.status_code in (401, 403):
            raise ModelError(
                f"The hub refused {self.repo}. Check the name; a private or gated model needs HF_TOKEN."
            )
        if response.is_error:
            raise ModelError(f"The hub answered with error {response.status_code}. Try again later.")


def partial(file: HubFile, folder: Path) -> Path:
    """Named by its hash, so that a file which has changed on the hub is not joined to its old start."""
    return folder / f"{Path(file.name).name}.{(file.sha256 or '')[:16]}.part"


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").upper() in ("1", "ON", "YES", "TRUE")


def _seconds(variable: str) -> int:
    text = os.environ.get(variable, "")
    return min(int(text), 3600) if text.isdecimal() and int(text) else 30


def _token() -> str:
    if _is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN"):
        return ""
    token = os.environ.get("HF_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise ModelError("HF_TOKEN holds characters that no token has. Set it again.")
    return token
