"""What Homebase needs of a language model, wherever it runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, cycle
from typing import Any, Protocol

from homebase.common.errors import HomebaseError

INSTALL_EXTRA = "Add it with `pip install '.[local]'` in Homebase's folder; it compiles for some minutes."
COLD_PATIENCE = 4  # how many times its deadline a server gets, when it may have to load its model first

Form = str | dict[str, Any]  # a GBNF grammar, or a JSON schema, which more servers take


class ModelError(HomebaseError):
    """The model is missing, too slow, out of reach or talking nonsense."""


class Nonsense(ModelError):
    """The model answered, but not usably. In a suite that is a wrong answer, not a failure."""


@dataclass(frozen=True)
class Prompt:
    """A chat model gets these as its system and user messages; any other, as one text."""

    instructions: str
    text: str
    examples: tuple[tuple[str, str], ...] = ()  # earlier questions and answers, which a small model imitates

    @property
    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.instructions}] if self.instructions else []
        turns = zip(cycle(("user", "assistant")), self._turns)
        return [*system, *({"role": role, "content": text} for role, text in turns)]

    @property
    def _turns(self) -> list[str]:
        return [*chain(*self.examples), self.text]

    def __str__(self) -> str:
        return "\n".join(filter(None, (self.instructions, *self._turns)))


def object_with(name: str, value: object) -> dict[str, Any]:
    """The JSON schema of an object with just that key."""
    return {"type": "object", "properties": {name: value}, "required": [name], "additionalProperties": False}


def likeliest(chances: Sequence[float]) -> int:
    return chances.index(max(chances))


class Model(Protocol):
    """Safe to share between threads. Every failure is a ModelError, and nothing is cut short silently."""

    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str:
        """A hash of the weights and adapters; for an endpoint, of its address and model name."""

    @property
    def reads_logits(self) -> bool:
        """False for an endpoint without log-probabilities, whose `weigh` is all or nothing."""

    @property
    def tuned(self) -> bool:
        """It has learnt Homebase's prompts, so it needs no examples or long instructions."""

    @property
    def plans(self) -> bool:
        """False for a checkpoint that was trained only to judge, and for a T5 that was not trained at all."""

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        """How likely the answer is to start with each label. The values add up to 1."""

    def write(self, prompt: Prompt, grammar: Form, *, tokens: int, seconds: float | None = None) -> str:
        """The greedy answer, held to its form where the runtime can. The caller still checks it."""

    def interrupt(self) -> None:
        """From another thread, end what it is computing, if it can."""

    def close(self) -> None: ...
