"""Text to clauses by a language model alone. `blend.py` decides how far it is believed."""

import time
from collections.abc import Collection

from homebase.actions.resolving.clauses import Clause
from homebase.agent.modelled.form import Malformed, parse
from homebase.agent.modelled.grammar import grammar
from homebase.agent.modelled.prompts import long_prompt, repair_prompt, short_prompt
from homebase.agent.modelled.schema import parse_json, schema
from homebase.llm.model import Form, Model, ModelError

_SPARE_TOKENS = 192  # for names, and the indentation that servers allow; the values are in the request


class ModelPlanner:
    """`seconds` covers the answer and its one repair."""

    def __init__(self, model: Model, seconds: float | None = None) -> None:
        self._model, self._seconds = model, seconds

    def read(self, text: str, hints: Collection[int] = ()) -> list[Clause]:
        """The clauses of `text`, which cover it in order. Raises ModelError."""
        if not text.strip():
            return []
        form: Form
        if self._model.tuned:
            prompt, form, checked = short_prompt(text), grammar(text), parse
        else:
            prompt, form, checked = long_prompt(text), schema(text), parse_json
        tokens, began = _SPARE_TOKENS + len(text) // 2, time.monotonic()
        answer = self._model.write(prompt, form, tokens=tokens, seconds=self._seconds)
        try:
            return checked(answer, text, hints)
        except Malformed as problem:
            prompt = repair_prompt(prompt, answer, str(problem))
        left = self._seconds and max(self._seconds - (time.monotonic() - began), 0.01)
        try:
            return checked(self._model.write(prompt, form, tokens=tokens, seconds=left), text, hints)
        except Malformed:
            raise ModelError(f"{self._model.name} twice gave a plan that made no sense.") from None
