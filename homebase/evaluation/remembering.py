"""A model that is asked nothing twice. One task puts the same questions in each of its arms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from homebase.llm.model import Model, ModelError, Prompt


class Remembering:
    """It also waits as long as it takes, so that a reading does not depend on how busy the machine is."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.name, self.tuned, self.plans = model.name, model.tuned, model.plans
        self.errors: list[ModelError] = []  # a home carries on past these, but a reading must know
        self._weighed: dict[tuple[Prompt, tuple[str, ...]], list[float]] = {}
        self._written: dict[tuple[Prompt, str], str] = {}

    @property
    def fingerprint(self) -> str:
        return self._model.fingerprint

    @property
    def reads_logits(self) -> bool:
        return self._model.reads_logits

    def weigh(self, prompt: Prompt, labels: Sequence[str], *, seconds: float | None = None) -> list[float]:
        question = (prompt, tuple(labels))
        if question not in self._weighed:
            with self._noting_errors():
                self._weighed[question] = self._model.weigh(prompt, labels)
        return self._weighed[question]

    def write(self, prompt: Prompt, grammar: str, *, tokens: int, seconds: float | None = None) -> str:
        if (prompt, grammar) not in self._written:
            with self._noting_errors():
                self._written[prompt, grammar] = self._model.write(prompt, grammar, tokens=tokens)
        return self._written[prompt, grammar]

    def close(self) -> None:
        """The model is its owner's to close."""

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except ModelError as error:
            self.errors.append(error)
            raise
