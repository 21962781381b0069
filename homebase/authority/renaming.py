"""What the house rules say about giving an event a new title.

No rule speaks of renaming. Rules pick events by their titles, though, so it must be no way round one.
"""

from collections.abc import Callable
from dataclasses import replace

from homebase.authority.facts import Facts, Findings


def findings_on_renaming(facts: Facts, evaluate: Callable[[Facts], Findings]) -> Findings:
    """The rules on changing this event, those that the new title meets, and those that it would shed."""
    old, new = facts, replace(facts, title=facts.new_title)

    def only_under(one: Facts, other: Facts, action: str) -> Findings:
        found, anyway = (evaluate(replace(titled, action=action)) for titled in (one, other))
        return Findings(
            tuple(text for text in found.prohibitions if text not in anyway.prohibitions),
            tuple(need for need in found.requirements if need not in anyway.requirements),
        )

    parts = (
        evaluate(replace(old, action="calendar.move", occurrences=())),  # it books no new time
        only_under(new, old, "calendar.add"),
        only_under(old, new, "calendar.move"),
        only_under(old, new, "calendar.cancel"),
    )
    return Findings(
        tuple(dict.fromkeys(text for part in parts for text in part.prohibitions)),
        tuple(dict.fromkeys(need for part in parts for need in part.requirements)),
    )
