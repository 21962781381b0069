"""From the text of `household.yaml` to a `Household`, or to an error that names the line."""

from collections.abc import Iterator
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from homebase.common.matching import spelling
from homebase.common.repeats import checked_rule
from homebase.common.text import fold
from homebase.common.times import parse_moment
from homebase.household.model import Household
from homebase.household.settings import checked_setting
from homebase.household.yaml_nodes import Mistake, Route, compose, line_of, plain

Shape = TypeVar("Shape", bound=BaseModel)
_EXPECTED = {
    "tuple_type": "a list",
    "dict_type": "a set of `key: value` pairs",
    "model_type": "an entry like {name: Sam}",
    "string_type": "a word or two",
    "float_parsing": "a number",
    "int_parsing": "a whole number",
    "decimal_parsing": "a number like 42.99",
    "bool_parsing": "true or false",
}


def parse_household(text: str) -> Household:
    root = compose(text)
    household = validated(Household, root)
    for route, what in _contradictions(household):
        raise Mistake(line_of(root, route), what)
    return household


def validated(shape: type[Shape], root: yaml.Node) -> Shape:
    try:
        return shape.model_validate(plain(root))
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise Mistake(line_of(root, first["loc"]), _explain(first)) from None


def _explain(error: ErrorDetails) -> str:
    key = next((part for part in reversed(error["loc"]) if isinstance(part, str)), "it")
    match error["type"]:
        case "missing" | "too_short":
            return f"{key!r} is missing"
        case "too_long":
            return f"{key!r} has over {error['ctx']['max_length']} entries"
        case "extra_forbidden":
            return f"I don't know the key {key!r}; check its spelling"
        case "literal_error":
            choices = error["ctx"]["expected"].replace("'", "")
            return f"{key!r} should be {choices}, not {str(error['input'])[:40]!r}"
        case kind if kind in _EXPECTED:
            return f"{key!r} should be {_EXPECTED[kind]}, not {str(error['input'])[:40]!r}"
    return f"{key}: " * bool(error["loc"]) + error["msg"].removeprefix("Value error, ")


def _contradictions(household: Household) -> Iterator[tuple[Route, str]]:
    if not household.adults:
        yield ["people"], "a home needs at least one person with `role: adult`"
    taken = {"homebase"}
    for section, entries in (("people", household.people), ("contacts", household.contacts)):
        for index, entry in enumerate(entries):
            # House rules ignore accents, so they could not tell two such members apart.
            spellings = {spelling(entry.name), *([fold(entry.name)] if section == "people" else [])}
            if spellings & taken:
                yield [section, index], f"the name {entry.name!r} is already taken; add a surname or initial"
            taken |= spellings
    for index, task in enumerate(household.tasks):
        try:
            if task.due:
                parse_moment(task.due)
            if task.repeat:
                checked_rule(task.repeat)
        except ValueError:
            yield ["tasks", index], "`due` should be a date like 2027-03-31, and `repeat` like FREQ=DAILY"
    for key, value in household.settings.items():
        try:
            checked_setting(key, value)
        except ValueError as error:
            yield ["settings", key], f"{key}: {error}"
