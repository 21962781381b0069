"""The shortcuts that make a verdict quick change no verdict."""

import json
import subprocess
import sys
from datetime import timedelta
from decimal import Decimal
from random import Random

from homebase import Home
from homebase.authority.facts import Facts, Findings, Spend
from homebase.authority.rules.cedar import PolicySet
from homebase.catalogue import CATALOGUE
from homebase.gate.rules.in_force import rules_of
from tests.conftest import HOUSEHOLD
from tests.helpers import write_rules

RULES = (
    "Any order of diapers over $40 needs the other parent's approval.",
    "Mia can't message Tom after 8pm.",
    'Events called "late movie" need a yes from both parents.',
    'The "gifts" folder is off limits to Leo.',
    "Ask Sam before ordering coffee on Fridays.",
    "Don't book anything that starts before 7am on Sundays.",
    "Homebase may message Priya without asking between 7am and 9pm.",
    "If an order would take the month's spending over $200, ask both of us.",
    'Mia needs Dana\'s OK to add "ice cream" to the shopping list.',
    "Never order anything except diapers and coffee.",
)
WORDS = ["diapers", "coffee", "late", "Movies", "movie", "ice", "cream", "gifts", "the", "soap"]


def some_facts(random, monday):
    def words():
        return " ".join(random.sample(WORDS, random.randint(0, 3))) or None

    now, start = (monday + timedelta(minutes=random.randrange(20_000)) for _ in range(2))
    return Facts(
        action=random.choice(
            [*CATALOGUE, *["purchase.order", "message.send", "calendar.add", "file.read"] * 6]
        ),
        person=random.choice(["Dana", "Sam", "Mia", "Leo", None]),
        now=now,
        recipients=tuple(random.sample(["Tom", "Priya", "Sam"], random.randint(0, 2))),
        item=words(),
        title=words(),
        paths=tuple(f"{words()}/{words()}.txt" for _ in range(random.randint(0, 2))),
        amount=random.choice([None, Decimal(random.randrange(10_000)) / 100]),
        occurrences=((start, start + timedelta(hours=1)),) * random.randint(0, 1),
        spending=(Spend(now, "Dana", "coffee", Decimal(150)),) * random.randint(0, 1),
    )


def test_kept_rules_find_what_freshly_read_ones_find_in_whole_cases(home, clock, monkeypatch):
    write_rules(home, *RULES)
    assert len(home.session().rules.in_force()) == len(RULES)
    signed = Home(home.folder.root, clock=clock)._gate.context.signed
    random, kept = Random(7), signed.in_force(clock.now)
    steps = [some_facts(random, clock.now) for _ in range(1000)]
    quick = list(map(kept.evaluate, steps))

    def in_full(bundle, person, cases):
        return [bundle.ask_cedar(person, json.dumps(case)) for case in cases]

    monkeypatch.setattr(PolicySet, "matches", in_full)
    assert quick == list(map(rules_of(signed.signed_files(), home.session().household).evaluate, steps))
    assert all(any(getattr(found, kind) for found in quick) for kind in vars(Findings()))


def test_a_later_start_enforces_the_rules_without_reading_english(home):
    write_rules(home, "Only adults can message Tom.")
    home.check("message.send", "Mia")
    code = """import sys, homebase
verdict = homebase.Home(sys.argv[1]).check("message.send", "Mia", {"to": ["Tom"]}).verdict
print(verdict, "homebase.authority.rules.english" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code, home.folder.root]).split() == [
        b"refuse",
        b"False",
    ]


def test_the_copy_is_not_used_for_other_rules_or_people_or_if_damaged(home, clock):
    def verdict(person):
        return Home(home.folder.root, clock=clock).check("message.send", person, {"to": ["Tom"]}).verdict

    write_rules(home, "Only adults can message Priya.")
    assert verdict("Mia") == "ask"
    write_rules(home, "Only adults can message Tom.")
    assert verdict("Mia") == "refuse"
    home.folder.household_file.write_text(HOUSEHOLD.replace("Mia, role: child", "Mia, role: adult"))
    assert verdict("Mia") == "ask"
    home._gate.context.store.db.set("compiled_rules", '{"source": ')
    assert verdict("Leo") == "refuse"
