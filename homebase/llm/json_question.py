"""A question with worked examples, whose answer is held to one key of JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from homebase.llm.model import Model, Nonsense, Prompt, object_with

_TOKENS = 80


@dataclass(frozen=True)
class JsonQuestion:
    instructions: str
    key: str
    examples: Sequence[tuple[str, object]]

    def answer(self, model: Model, text: str, schema: object, seconds: float | None) -> object:
        """A server may ignore `schema`, so the caller still checks the value."""
        turns = tuple((said, json.dumps({self.key: value})) for said, value in self.examples)
        prompt, form = Prompt(self.instructions, text, turns), object_with(self.key, schema)
        try:
            return json.loads(model.write(prompt, form, tokens=_TOKENS, seconds=seconds))[self.key]
        except (ValueError, LookupError, TypeError):
            raise Nonsense(f"{model.name} did not answer in the form that it was given.") from None
