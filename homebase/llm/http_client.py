"""The HTTP side of an OpenAI-compatible server: its address, its key, deadlines and failures."""

import json
import os
import re
import threading
import time
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import httpx

from homebase.common.network import is_at_home, tls_context, within
from homebase.llm.model import ModelError

LOADING_SECONDS = 120  # Ollama and LM Studio load a model when it is asked for
_LONGEST_ANSWER = 8_000_000
_LONGEST_WAIT = 600  # for a caller with no deadline


class Rejected(ModelError):
    """The server did not accept the request, and might accept a plainer one."""


class ServerClient:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self.url = f"{parts.scheme}://{parts.netloc}{path}" + ("" if re.search(r"/v\d", path) else "/v1")
        self._key = os.environ.get("HOMEBASE_MODEL_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise ModelError("HOMEBASE_MODEL_KEY holds characters that no key has. Set it again.")
        self._staying = threading.Lock()
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            verify=tls_context(),
            follow_redirects=False,  # the key and the family's words go only where an adult said
            trust_env=not _is_nearby(parts.hostname or ""),  # nor through a proxy, to a machine at home
        )

    def call(self, route: str, body: object, deadline: float | None) -> Any:
        """POST `body`, or GET without one. `deadline` is on the monotonic clock."""
        deadline = deadline or time.monotonic() + _LONGEST_WAIT
        try:
            return within(deadline - time.monotonic(), partial(self._patiently, route, body, deadline))
        except (TimeoutError, httpx.TimeoutException):
            raise ModelError(f"The model at {self.url} took too long. A smaller one is quicker.") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, RuntimeError) as error:
            raise ModelError(f"I can't reach {self.url} ({error}). Check that its server is up.") from None

    def nonsense(self) -> ModelError:
        return ModelError(f"{self.url} did not answer as an OpenAI-compatible server. Check the address.")

    def close(self) -> None:
        self._client.close()

    def _patiently(self, route: str, body: object, deadline: float) -> Any:
        """Ollama abandons a load when its caller hangs up, so one request at a time outstays its deadline."""
        if not self._staying.acquire(blocking=False):
            return self._exchange(route, body, deadline)
        try:
            return self._exchange(route, body, deadline + LOADING_SECONDS)
        finally:
            self._staying.release()

    def _exchange(self, route: str, body: object, deadline: float) -> Any:
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        with self._client.stream(
            method,
            f"{self.url}/{route}",
            content=content,
            headers={"Content-Type": "application/json"},
            timeout=max(deadline - time.monotonic(), 0.001),
        ) as response:
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                if time.monotonic() > deadline:
                    raise TimeoutError
                if len(data) > _LONGEST_ANSWER:
                    raise self.nonsense()
        if not response.is_success:
            raise self._failure(response.status_code, data.decode(errors="replace"))
        try:
            return json.loads(data)
        except (ValueError, RecursionError):
            raise self.nonsense() from None

    def _failure(self, status: int, text: str) -> ModelError:
        if 300 <= status < 400:
            return ModelError(f"{self.url} redirects, and I don't follow. Give the address that it leads to.")
        if status == 403 and "logprobs" in text:  # OpenAI, for a model that hides its reasoning
            return Rejected(f"{self.url} gives no log-probabilities for this model.")
        if status in (401, 403):
            return ModelError(f"{self.url} refused me. Put its key in HOMEBASE_MODEL_KEY.")
        message = re.search(r'"(?:message|error|detail)"\s*:\s*"((?:[^"\\]|\\.)+)"', text)
        reason = message[1] if message else ""
        reason = (reason.replace(self._key, "…") if self._key else reason)[:200]
        kind = Rejected if status in (400, 404, 405, 422, 500, 501) else ModelError
        return kind(f"{self.url} answered with error {status}{f' ({reason})' if reason else ''}.")


def _is_nearby(host: str) -> bool:
    return is_at_home(host) or host.endswith(".localhost")
