"""Asking Cedar which policies match a step's cases."""

import json
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import get_args

import cedarpy

from homebase.authority.rules.cases import Context
from homebase.authority.rules.conditions import Field
from homebase.authority.rules.policy import Policy

_HOME = {"type": "Home", "id": "home"}
_NO_ENTITIES = cedarpy.Entities.from_json_str("[]")
_ATTRIBUTE = re.compile(r"context(?:\.| has )(\w+)")
_TEXTS = frozenset(get_args(Field))


class PolicySet:
    """Policies of one Cedar effect for one action, parsed once.

    Cedar names only the forbids when both effects match, so permits are kept in a set of their own.
    """

    def __init__(self, action: str, members: Sequence[Policy]) -> None:
        self.members, self._action = members, action
        source = "\n".join(f'@id("{index}")\n{policy.cedar}' for index, policy in enumerate(members))
        self._parsed = cedarpy.PolicySet.from_str(source)
        self.reads = [frozenset(_ATTRIBUTE.findall(policy.cedar)) for policy in members]
        self.tallies = {tally for policy in members for tally in policy.tallies}
        self._attributes = sorted(frozenset().union(*self.reads))
        self._words = frozenset(word for policy in members for word in policy.words)

    def matches(self, person: str, cases: Iterable[Context]) -> list[frozenset[int]]:
        """For each distinct case, the members that match it. Raises ValueError if Cedar fails."""
        return [_remembered(self, person, context) for context in set(map(self._as_read, cases))]

    def _as_read(self, case: Context) -> str:
        """The case, less what no policy reads, so that a year of weekly lessons takes one question."""
        read = {key: case[key] for key in self._attributes if key in case}
        for key, value in read.items():
            if key in _TEXTS and isinstance(value, list):
                read[key] = sorted(self._words.intersection(value))
        return json.dumps(read)

    def ask_cedar(self, person: str, context: str) -> frozenset[int]:
        request = {
            "principal": {"type": "Person", "id": person},
            "action": {"type": "Action", "id": self._action},
            "resource": _HOME,
            "context": context,
        }
        result = cedarpy.is_authorized(request, self._parsed, _NO_ENTITIES)
        # Cedar skips a policy that errors, so its decision cannot be trusted.
        if result.diagnostics.errors or result.decision is cedarpy.Decision.NoDecision:
            raise ValueError("; ".join(result.diagnostics.errors))
        return frozenset(map(int, result.diagnostics.id_annotations_by_reason.values()))


_remembered = lru_cache(maxsize=1024)(PolicySet.ask_cedar)
