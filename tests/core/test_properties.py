"""Whatever the rules, promotions, grants and approvals, some things never happen."""

import tempfile
from datetime import timedelta
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from homebase import Home
from homebase.authority.grants import Effect, Grant
from homebase.authority.ladder import Scope, Trust
from homebase.declarations import PINNED, Tier
from tests.conftest import HOUSEHOLD, Clock
from tests.helpers import add_event, add_files, changes, propose, state, write_rules

ADULTS, CHILDREN = ["Dana", "Sam"], ["Mia", "Leo"]
# Each action's arguments, and how a rule says it.
ACTS = {
    "purchase.order": ({"item": "diapers"}, "order things"),
    "calendar.cancel": ({"event": "Piano"}, "cancel events"),
    "message.send_as": ({"to": ["Tom"], "body": "Hi"}, "message Tom"),
    "file.delete": ({"paths": ["notes/a.md"]}, "delete files"),
    "message.send": ({"to": ["Tom"], "body": "Hi"}, "message Tom"),
    "calendar.add": ({"title": "Vet", "start": "2026-03-05T15:00"}, "add events"),
    "shopping.add": ({"item": "milk"}, "add to the shopping list"),
}
RULES = {
    "prohibit": "{who} can't {what}.",
    "either": "{who} needs a parent's approval to {what}.",
    "both": "{who} needs both parents' approval to {what}.",
    "allow": "{who} may {what} without asking.",
}
people = st.sampled_from(ADULTS + CHILDREN)


def loosen(home, clock, action, asker, promoted, granted):
    """Straight into the store: even a promotion or grant that could never be earned must not move a pin."""
    store = home._gate.context.store
    for scope in [
        Scope(action),
        *(Scope(action, asker, target) for target in ("", "Tom", "notes/")),
    ] * promoted:
        store.trust.put(Trust(scope, Tier.DO, moved_by="Dana"), clock.now)
    if granted:
        effects = [Effect(action=action, recipients=["Tom"], limit=9)]
        expiry = clock.now + timedelta(days=1)
        store.grants.add(Grant(person=asker, words="all", effects=effects, expires_at=expiry, state="sealed"))


@settings(derandomize=True, max_examples=120, deadline=None)
@given(
    action=st.sampled_from(list(ACTS)),
    asker=people,
    rules=st.lists(st.tuples(st.sampled_from(list(RULES)), st.one_of(st.none(), people)), max_size=3),
    promoted=st.booleans(),
    granted=st.booleans(),
    origin=st.sampled_from(["planner", "routine", "mcp"]),
    yeses=st.lists(people, max_size=4),
)
def test_a_step_runs_exactly_when_it_may(action, asker, rules, promoted, granted, origin, yeses):
    args, what = ACTS[action]
    rules = [(kind, who or asker) for kind, who in rules if kind != "allow" or action not in PINNED]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "household.yaml").write_text(HOUSEHOLD)
        home = Home(folder, clock=(clock := Clock()))
        add_event(home, "Piano", "2026-03-04T16:00")
        add_files(home, "notes/a.md")
        write_rules(home, *(RULES[kind].format(who=who, what=what) for kind, who in rules))
        loosen(home, clock, action, asker, promoted, granted)
        before = state(home)
        step = propose(home, action, asker, origin=origin, **args)
        for name in yeses:
            home.approve(step.id, name, trust=True)
        outcome, changed = home._gate.steps.get(step.id).outcome, changes(before, home)

    kinds, adults = {kind for kind, who in rules if who == asker}, set(yeses) & set(ADULTS)
    lifted = (
        action == "shopping.add" or promoted or "allow" in kinds or (granted and action == "message.send")
    )
    needed = 2 if "both" in kinds else int("either" in kinds or not (lifted or action in PINNED))
    if "prohibit" in kinds:
        assert outcome == "refused"
    elif len(adults) < needed:
        assert outcome == "waiting"
    else:
        assert outcome == ("suggested" if action in PINNED else "done")
    assert bool(changed) == (outcome == "done")
