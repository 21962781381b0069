"""A plan's text form as GBNF, in which every value is a run of the request's own words."""

import json
from collections.abc import Iterable
from functools import cache

from homebase.agent.labels import MODEL_SLOTS
from homebase.agent.modelled.form import MOST_CLAUSES, MOST_SLOTS, NOTHING
from homebase.agent.modelled.words import pieces


def grammar(request: str) -> str:
    said = pieces(request)
    runs = []
    for at, (piece, following) in enumerate(zip(said, [*said[1:], None], strict=False)):
        gap = '" " ' if following and following.start > piece.end else ""
        runs.append(f"w{at} ::= {_quoted(piece.text)}" + (f" ({gap}w{at + 1})?" if following else ""))
    openings = " | ".join(f"w{at}" for at, piece in enumerate(said) if piece.may_open) or '""'
    return "\n".join([_steps(), f"value ::= {openings}", *runs, ""])


@cache
def _steps() -> str:
    names = {slot: None for slots in MODEL_SLOTS.values() for slot in slots}
    alike: dict[tuple[str, ...], list[str]] = {}
    for intent, slots in MODEL_SLOTS.items():
        alike.setdefault(slots, []).append(intent)
    steps = (
        _any(intents) + (f' ("; " {_any(slots)} ": " value){{0,{MOST_SLOTS}}}' if slots else "")
        for slots, intents in alike.items()
    )
    return "\n".join(
        [
            f'root ::= " "? ledger? step (" | " step){{0,{MOST_CLAUSES - 1}}}',
            'ledger ::= "known: " names "; missing: " names " | "',
            f'names ::= "{NOTHING}" | name (", " name){{0,{MOST_SLOTS}}}',
            f"name ::= {_any(names)}",
            f"step ::= {' | '.join(steps)}",
        ]
    )


def _any(words: Iterable[str]) -> str:
    return f"({' | '.join(map(_quoted, words))})"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
