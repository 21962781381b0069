"""Searching the log through its index finds what reading all of it would."""

from datetime import date, timedelta
from random import Random

import pytest

from homebase.services.audit import PRIVATE

WORDS = [
    "milk",
    "Crème",
    "o'clock",
    "“quoted”",
    "a%b",
    "NEAR",
    "OR",
    '"x*',
    "private",
    "牛乳",
    "q",
    "mia@example.org",
    "42.99",
    "zebra",
]


@pytest.fixture
def lived_in(home, clock):
    random, store = Random(7), home._gate.context.store
    with store.db.transaction():
        for _ in range(203):
            store.log.append(
                random.choice(["attempt", "outcome"]),
                clock.now + timedelta(days=random.randint(-9, 9)),
                person=random.choice(["Dana", "Mia", None]),
                action=random.choice(["calendar.add", "task.add"]),
                words=" ".join(random.sample(WORDS, 1)),
                args={"title": random.choice(WORDS)},
            )
    return home


@pytest.mark.parametrize("reader", ["Dana", "Mia", None])
def test_any_part_of_any_word_is_found_as_the_reader_sees_it(lived_in, reader):
    random, seen = Random(7), lived_in.log.entries(reader)
    for _ in range(60):
        pieces = [
            word[random.randrange(len(word)) :][:5] for word in random.sample([*WORDS, PRIVATE, "Dana"], 2)
        ]
        search = " ".join(pieces[: random.randint(1, 2)])
        assert lived_in.log.entries(reader, search=search) == [one for one in seen if one.mentions(search)]


def test_filters_hold_though_the_clock_has_jumped(lived_in):
    wanted = [
        entry
        for entry in lived_in.log.entries("Dana")
        if entry.at >= "2026-03-09" and (entry.person, entry.action) == ("Mia", "task.add")
    ]
    assert wanted
    assert lived_in.log.entries("Dana", since=date(2026, 3, 9), person="Mia", action="task") == wanted
    assert lived_in.log.entries("Dana", since=date(2030, 1, 1)) == []


def test_a_search_for_what_is_absent_reads_only_the_newest_entries(lived_in):
    assert len(list(lived_in._gate.context.store.log.newest_first(words="walrus"))) < 8


def test_an_emptied_index_loses_nothing_and_fills_again(lived_in, clock):
    store, before = lived_in._gate.context.store, lived_in.log.entries("Dana", search="zebra")
    store.db.execute("INSERT INTO log_index (log_index) VALUES ('delete-all')")
    assert lived_in.log.entries("Dana", search="zebra") == before != []
    store.log.append("rules", clock.now)
    assert lived_in.log.entries("Dana", search="zebra") == before
    assert len(list(store.log.newest_first(words="walrus"))) < 8
