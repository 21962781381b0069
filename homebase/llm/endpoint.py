"""A model behind an OpenAI-compatible URL: Ollama, llama.cpp's server, vLLM and the like."""

import hashlib
import json
import math
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from pydantic import BaseModel, Field, ValidationError

from homebase.llm.dialect import Dialect, negotiate
from homebase.llm.http_client import LOADING_SECONDS, Rejected, ServerClient
from homebase.llm.model import COLD_PATIENCE, Form, ModelError, Nonsense, Prompt

_IDLE_SECONDS = 240  # after five minutes Ollama unloads a model
_THINKING_TOKENS = 2048
_THOUGHT_ENDS = "</think>"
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
    reasoning: str | None = None  # Ollama's name
    reasoning_content: str | None = None  # llama.cpp's and LM Studio's


class _Answer(BaseModel):
    message: _Message
    logprobs: _Logprobs | None = None
    finish_reason: str | None = None

    @property
    def cut_short(self) -> bool:
        return self.finish_reason == "length"

    @property
    def thought(self) -> bool:
        """Whether the model thought before it answered. OpenAI shows that only as tokens spent on no text."""
        message = self.message
        text = message.content or ""
        hidden = self.cut_short and not text
        return bool(message.reasoning or message.reasoning_content or hidden or re.search("</?think>", text))

    @property
    def said(self) -> str:
        """What follows the thinking. Some templates open it in the prompt, so only its end is marked."""
        _, ended, text = (self.message.content or "").rpartition(_THOUGHT_ENDS)
        return "" if "<think>" in text else text.lstrip() if ended else text

    @property
    def all_tokens(self) -> list[_Token]:
        return (self.logprobs and self.logprobs.content) or []

    @property
    def tokens(self) -> list[_Token]:
        """Those of `said`, if they can be told from those of the thinking."""
        ends = [at for at, token in enumerate(self.all_tokens) if _THOUGHT_ENDS in token.token]
        return self.all_tokens[ends[-1] + 1 :] if ends else [] if self.thought else self.all_tokens


class _Completion(BaseModel):
    choices: list[_Answer] = Field(min_length=1)


class Endpoint:
    """Opening it asks one tiny question, to learn which fields the server takes and what it gives back."""

    tuned, plans = False, True

    def __init__(self, url: str) -> None:
        self._server = ServerClient(url)
        self._thinks: bool | None = None  # whatever it is told; None until that is known
        self._last_answered = time.time()
        deadline, greeting = time.monotonic() + LOADING_SECONDS, Prompt("", "Say A.")
        try:
            self._model = unquote(urlsplit(url).fragment) or self._first_model(deadline)
            self._dialect, answer = negotiate(
                lambda dialect: self._ask(greeting, 'root ::= "A"', _LABEL_TOKENS, deadline, dialect)
            )
        except BaseException:
            self.close()
            raise
        self.name = f"{self._server.url}#{self._model}"
        self.fingerprint = hashlib.sha256(self.name.encode(errors="replace")).hexdigest()
        self.reads_logits = any(token.top_logprobs for token in answer.all_tokens)
        self._thinks = answer.thought or None

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        def odds_in(answer: _Answer) -> list[float]:
            odds = _odds(answer.tokens, labels)
            return odds if any(odds) else _named(answer.said, labels)

        grammar = "root ::= " + " | ".join(json.dumps(label, ensure_ascii=False) for label in labels)
        dialect = self._dialect if self.reads_logits else replace(self._dialect, top_logprobs=0)
        answer = self._answer(prompt, grammar, _LABEL_TOKENS, seconds, dialect, lambda one: any(odds_in(one)))
        odds = odds_in(answer)
        if not (total := sum(odds)) > 0:
            raise Nonsense(
                f"{self.name} answered {answer.said[:40]!r}, which is none of {', '.join(labels)}."
            )
        return [one / total for one in odds]

    def write(self, prompt: Prompt, grammar: Form, *, tokens: int, seconds: float | None = None) -> str:
        dialect = replace(self._dialect, top_logprobs=0)
        # Servers count the closing token.
        answer = self._answer(prompt, grammar, tokens + 1, seconds, dialect, lambda one: not one.cut_short)
        if answer.cut_short:
            raise Nonsense(f"{self.name} had not finished after {tokens} tokens.")
        if answer.message.content is None:
            raise Nonsense(f"{self.name} gave no answer.")
        return answer.said

    def interrupt(self) -> None:
        """The request is left to finish, since Ollama abandons a load when its caller hangs up."""

    def close(self) -> None:
        self._server.close()

    def _first_model(self, deadline: float) -> str:
        try:
            names = [str(model["id"]) for model in self._server.call("models", None, deadline)["data"]]
            return sorted(names, key=lambda name: "embed" in name.lower())[0]  # those cannot chat
        except Rejected:
            return "default"  # it keeps no list, so it probably has only one
        except (LookupError, TypeError):
            raise ModelError(
                f"{self._server.url} lists no model. Name one: {self._server.url}#NAME."
            ) from None

    def _answer(
        self,
        prompt: Prompt,
        grammar: Form,
        tokens: int,
        seconds: float | None,
        dialect: Dialect,
        usable: Callable[[_Answer], bool],
    ) -> _Answer:
        """The model's answer, with room to think first if it cannot be stopped from doing so."""
        idle = time.time() - self._last_answered > _IDLE_SECONDS  # the monotonic clock stops during sleep
        deadline = None if seconds is None else time.monotonic() + seconds * (COLD_PATIENCE if idle else 1)

        def ask(*, thinking: bool) -> _Answer:
            try:
                return self._ask(prompt, grammar, tokens, deadline, dialect, thinking=thinking)
            except Rejected:
                if not (dialect.grammars or isinstance(grammar, dict)):
                    raise
                return self._ask(prompt, None, tokens, deadline, dialect, thinking=thinking)

        if not self._thinks:
            answer = ask(thinking=False)
            if usable(answer) or not answer.cut_short or (self._thinks is False and not answer.thought):
                return answer
            # Unmarked thinking looks like rambling until it ends, so it is heard out once.
            longer = ask(thinking=True)
            self._thinks = answer.thought or longer.thought
            if not self._thinks:
                return answer
        else:
            longer = ask(thinking=True)
        if longer.cut_short and not longer.said:
            raise Nonsense(f"{self.name} thinks for too long. Choose a model that answers at once.")
        return longer

    def _ask(
        self,
        prompt: Prompt,
        grammar: Form | None,
        tokens: int,
        deadline: float | None,
        dialect: Dialect,
        *,
        thinking: bool = False,
    ) -> _Answer:
        if thinking:  # Qwen3 and SmolLM3 stop at this, where the server has no switch
            prompt = replace(prompt, instructions=f"{prompt.instructions} /no_think".strip())
        # OpenAI rejects a request whose limit is too low for the reasoning that it hides.
        tokens += _THINKING_TOKENS if thinking or dialect.limit == "max_completion_tokens" else 0
        body = {"model": self._model, "messages": prompt.messages} | dialect.fields(tokens, grammar)
        try:
            answer = _Completion.model_validate(
                self._server.call("chat/completions", body, deadline)
            ).choices[0]
        except ValidationError:
            raise self._server.nonsense() from None
        self._last_answered = time.time()
        return answer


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
