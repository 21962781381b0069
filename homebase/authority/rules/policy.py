"""A clause written out in Cedar. It is plain data, so it can be kept and read back."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from homebase.authority.rules.conditions import Amount, Mentions, Tally, quoted
from homebase.authority.rules.meaning import Approvers, Clause, Effect
from homebase.common.text import stems


@dataclass(frozen=True)
class Policy:
    """A `doubtful` one also matches a step that lacks the values it tests."""

    text: str  # of the rule
    cedar: str
    actions: tuple[str, ...]
    allows: bool
    doubtful: bool
    approvers: Approvers | None
    tallies: tuple[Tally, ...]
    words: tuple[str, ...]  # every stem that it looks for in an item, title, path or setting

    @property
    def quote(self) -> str:
        return f"House rule: “{self.text}”"


def policy_of(text: str, clause: Clause, *, doubtful: bool = False) -> Policy:
    atoms = list(clause.condition.atoms())
    phrases = [phrase for atom in atoms if isinstance(atom, Mentions) for phrase in atom.phrases]
    return Policy(
        text=text,
        cedar=_cedar(clause, doubtful),
        actions=tuple(sorted(clause.actions)),
        allows=clause.effect is Effect.ALLOW,
        doubtful=doubtful,
        approvers=clause.approvers,
        tallies=tuple(atom.tally for atom in atoms if isinstance(atom, Amount) and atom.tally),
        words=tuple(word for phrase in phrases for word in stems(phrase)),
    )


def policies(text: str, clauses: Iterable[Clause]) -> Iterator[Policy]:
    for clause in clauses:
        yield policy_of(text, clause)
        # An allowance that cannot be checked simply does not apply; there is nothing to ask.
        if clause.effect is not Effect.ALLOW and "context has" in clause.condition.cedar(if_unknown=True):
            yield policy_of(text, clause, doubtful=True)


def _cedar(clause: Clause, doubtful: bool) -> str:
    actions = ", ".join(f"Action::{quoted(action)}" for action in sorted(clause.actions))
    lines = [f"@asks({quoted(clause.approvers.say())})"] if clause.approvers else []
    if doubtful:
        lines.append('@question("a value is missing")')
    effect = "permit" if clause.effect is Effect.ALLOW else "forbid"
    lines.append(f"{effect} (principal, action in [{actions}], resource)")
    lines.append(f"when {{ {clause.condition.cedar(if_unknown=doubtful)} }};")
    return "\n".join(lines)
