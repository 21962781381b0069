"""A plan as JSON, for a model that was not tuned. Every server can hold an answer to a JSON schema.

    {"steps":[{"calendar.add":[{"title":"the vet"},{"when":"Thursday at 3"}]},{"defer":[{"who":"my wife"}]}]}

The values are a list because a slot may repeat, and because llama.cpp fixes the order of an object's keys.
"""

import json
from collections.abc import Collection, Iterable
from typing import Any

from pydantic import BaseModel, ValidationError

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import MODEL_SLOTS
from homebase.agent.modelled.form import MOST_CLAUSES, MOST_SLOTS, Malformed, PlannedStep, clauses_of
from homebase.agent.modelled.words import pieces, shown
from homebase.llm.model import object_with

Schema = dict[str, Any]

_MOST_PIECES = 30  # the runs of words grow with the square of this


class _Plan(BaseModel):
    steps: list[dict[str, list[dict[str, str]]]]


def schema(request: str) -> Schema:
    slots = {slot: object_with(slot, _named("words")) for names in MODEL_SLOTS.values() for slot in names}
    steps = [
        object_with(intent, _list_of(list(map(_named, names)), 0, MOST_SLOTS))
        for intent, names in MODEL_SLOTS.items()
    ]
    return object_with("steps", _list_of(steps, 1, MOST_CLAUSES)) | {
        "$defs": {"words": _words(request), **slots}
    }


def as_json(steps: Iterable[PlannedStep]) -> str:
    listed = [{intent: [{slot: value} for slot, value in values]} for intent, values in steps]
    return json.dumps({"steps": listed}, separators=(",", ":"))


def parse_json(answer: str, request: str, hints: Collection[int] = ()) -> list[Clause]:
    """As `form.parse`. A server that ignores the schema may put a code fence round the plan."""
    try:
        plan = _Plan.model_validate_json(answer[answer.find("{") : answer.rfind("}") + 1])
    except ValidationError:
        raise Malformed("That is not JSON in the form of the examples.") from None
    steps = [
        (intent, [pair for value in values for pair in value.items()])
        for step in plan.steps
        for intent, values in step.items()
    ]
    return clauses_of(steps, request, hints)


def _words(request: str) -> Schema:
    """Any run of the request's own words; or any text, where those cannot be listed."""
    text = shown(request)
    said = pieces(text)
    runs = (
        text[first.start : last.end] for at, first in enumerate(said) if first.may_open for last in said[at:]
    )
    # llama-cpp-python makes a faulty grammar of a string that JSON has to escape.
    listable = len(said) <= _MOST_PIECES and json.dumps(text) == f'"{text}"'
    choices = list(dict.fromkeys(runs)) if listable else []
    return {"type": "string", "enum": choices} if choices else {"type": "string"}


def _list_of(choices: list[Schema], least: int, most: int) -> Schema:
    if not choices:
        return {"const": []}
    return {"type": "array", "items": {"anyOf": choices}, "minItems": least, "maxItems": most}


def _named(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
