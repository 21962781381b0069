"""A model behind an OpenAI-compatible URL: Ollama, llama.cpp's server, vLLM and the like."""

import hashlib
import json
import math
import re
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field, ValidationError

from homebase.llm.api import Api, Rejected
from homebase.llm.model import ModelError, Nonsense, Prompt

_OPENING_SECONDS = 120  # Ollama loads a model when it is first asked
_LABEL_TOKENS = 8  # room for "**Answer:** B" from a server that takes no grammar
_DECORATION = " \t\r\n*_`\"'([▁Ġ"


class _Token(BaseModel):
    token: str
    logprob: float | None = None
    top_logprobs: list["_Token"] | None = None


class _Logprobs(BaseModel):
    content: list[_Token] | None = None


class _Message(BaseModel):
    content: str | None = None


class _Answer(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None

    @property
    def tokens(self) -> list[_Token]:
        return (self.logprobs and self.logprobs.content) or []


class _Completion(BaseModel):
    choices: list[_Answer] = Field(min_length=1)


class Endpoint:
    """Opening it asks one tiny question, to learn whether the server gives log-probabilities."""

    tuned, plans = False, True

    def __init__(self, url: str) -> None:
        self._api = Api(url)
        deadline = time.monotonic() + _OPENING_SECONDS
        try:
            self._model = unquote(urlsplit(url).fragment) or self._first_model(deadline)
            self._logprobs = self._logprob_fields(deadline)
        except BaseException:
            self.close()
            raise
        self.name = f"{self._api.url}#{self._model}"
        self.fingerprint = hashlib.sha256(self.name.encode(errors="replace")).hexdigest()
        self.reads_logits = bool(self._logprobs)

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        grammar = "root ::= " + " | ".join(json.dumps(label, ensure_ascii=False) for label in labels)
        answer = self._held(prompt, grammar, _LABEL_TOKENS, seconds, self._logprobs)
        said = answer.message.content or ""
        odds = _odds(answer.tokens, labels) if self.reads_logits else []
        odds = odds if any(odds) else _named(said, labels)
        if not (total := sum(odds)) > 0:
            raise Nonsense(f"{self.name} answered {said[:40]!r}, which is none of {', '.join(labels)}.")
        return [one / total for one in odds]

    def write(self, prompt: Prompt, grammar: str, *, tokens: int, seconds: float | None = None) -> str:
        answer = self._held(prompt, grammar, tokens + 1, seconds, {})  # servers count the closing token
        if answer.finish_reason == "length":
            raise Nonsense(f"{self.name} had not finished after {tokens} tokens.")
        if answer.message.content is None:
            raise Nonsense(f"{self.name} gave no answer.")
        return answer.message.content

    def close(self) -> None:
        self._api.close()

    def _first_model(self, deadline: float) -> str:
        try:
            return str(self._api.call("models", None, deadline)["data"][0]["id"])
        except Rejected:
            return "default"  # it keeps no list, so it probably has only one
        except (LookupError, TypeError):
            raise ModelError(f"{self._api.url} lists no model. Name one: {self._api.url}#NAME.") from None

    def _logprob_fields(self, deadline: float) -> dict[str, Any]:
        greeting = Prompt("", "Say A.")
        for most in (20, 5):  # some servers allow only five
            fields = {"logprobs": True, "top_logprobs": most}
            try:
                answer = self._ask(greeting, _LABEL_TOKENS, deadline, fields)
            except Rejected:
                continue
            return fields if any(token.top_logprobs for token in answer.tokens) else {}
        self._ask(greeting, 1, deadline, {})
        return {}

    def _held(
        self, prompt: Prompt, grammar: str, tokens: int, seconds: float | None, fields: dict[str, Any]
    ) -> _Answer:
        deadline = None if seconds is None else time.monotonic() + seconds
        beyond_openai = {
            "grammar": grammar,  # llama.cpp
            "structured_outputs": {"grammar": grammar},  # vLLM
            "chat_template_kwargs": {"enable_thinking": False},
        }
        try:
            return self._ask(prompt, tokens, deadline, fields | beyond_openai)
        except Rejected:
            return self._ask(prompt, tokens, deadline, fields)

    def _ask(self, prompt: Prompt, tokens: int, deadline: float | None, fields: dict[str, Any]) -> _Answer:
        body = {"model": self._model, "messages": prompt.messages, "max_tokens": tokens, "temperature": 0}
        body |= fields
        try:
            return _Completion.model_validate(self._api.call("chat/completions", body, deadline)).choices[0]
        except ValidationError:
            raise self._api.nonsense() from None


def _odds(tokens: list[_Token], labels: Sequence[str]) -> list[float]:
    """Each label's probability at the first token that is more than decoration. Unlisted ones get none."""
    odds = [0.0] * len(labels)
    first = next((token for token in tokens if token.token.strip(_DECORATION)), None)
    if first is None or not any(_opens(first.token.lstrip(_DECORATION), label) for label in labels):
        return odds  # it began some other sentence, and what it might have said instead is noise
    listed = {one.token: one.logprob for one in (first, *(first.top_logprobs or []))}
    for token, logprob in listed.items():
        start = token.lstrip(_DECORATION)
        fits = [at for at, label in enumerate(labels) if start and _opens(start, label)]
        if len(fits) == 1 and logprob is not None:
            odds[fits[0]] += math.exp(min(logprob, 0))
    return odds


def _opens(start: str, label: str) -> bool:
    """A word may be capitalised, but "a" is not the letter A."""
    return label.startswith(start) or (len(start) > 1 and label.lower().startswith(start.lower()))


def _named(said: str, labels: Sequence[str]) -> list[float]:
    """All for the label that the answer starts with. "A cat sat" does not name A."""
    start = re.sub(r"^(?:the )?(?:answer|option)(?: is)?\W*", "", said.lstrip(_DECORATION), flags=re.I)
    patterns = (rf"(?i){re.escape(one)}\b" if one[1:] else rf"{one}(?!\w| +[a-z])" for one in labels)
    return [float(bool(re.match(pattern, start))) for pattern in patterns]
