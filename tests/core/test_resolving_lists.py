"""From a reading of a request about goods or tasks to its steps."""

import pytest

from tests.helpers import changes, propose, resolved, state
from tests.scripted_planner import sure


def stock_the_list(home, *items):
    for item in items:
        propose(home, "shopping.add", "Dana", item=item)


@pytest.mark.parametrize(
    ("words", "items"),
    [
        ("add [item eggs], [item half and half], and [item bread]", "eggs; half and half; bread"),
        ("add [item coffee and cream cake]", "coffee and cream cake"),
        ("[quantity 2 gallons] of [item 1% milk]", "1% milk=2 gallons"),
        ("add [item 9 volt batteries]", "9 volt batteries"),
        ("[quantity 3 cans] of [item 7 Up]", "7 Up=3 cans"),
        ("[item diapers size 3], [item wipes]", "diapers size 3; wipes"),
        ("[item diapers size 3], [quantity 3] [item wipes]", "diapers size 3; wipes=3"),
        ("add [item vitamin A-] and [item extra virgin oil]", "vitamin A-; extra virgin oil"),
        ("add [item new potatoes] and [item a new kettle]", "new potatoes; kettle"),
        ("[item eggs] [quantity x2] [item milk]", "eggs=2; milk"),
        ("[item eggs] x[quantity 2] [item milk]", "eggs=2; milk"),
        ("[item eggs] ([quantity 6]) [item milk]", "eggs=6; milk"),
        ("[item eggs] [quantity 2] [item limes]", "eggs; limes=2"),
        ("[item milk] [quantity 2 gallons], [item bread]", "milk=2 gallons; bread"),
        ("[item eggs] [quantity 2] [item milk] [quantity 3]", "eggs=2; milk=3"),
        ("[quantity 2] [item limes], [item tea] and [quantity 2] [item pears]", "limes=2; tea; pears=2"),
        ("{the limes went off,} add [item tea] and [quantity 4] [item limes]", "tea; limes=4"),
        ("[quantity 3] each of [item limes] and [item pears]", "limes=3; pears=3"),
    ],
)
def test_an_item_stays_whole_and_has_the_amount_beside_it(home, words, items):
    steps = resolved(home, f"shopping.add: {words}")
    assert "; ".join("=".join(map(str, step.values())) for step in steps) == items


@pytest.mark.parametrize("intent", ["shopping.remove", "purchase.order"])
@pytest.mark.parametrize(
    ("words", "items"),
    [
        ("[item everything] but [except the milk]", ["rice", "apples", "everything bagels"]),
        ("the list, except [except milk] and [except apple]", ["rice", "everything bagels"]),
        ("[item everything on my list]", ["rice", "milk", "apples", "everything bagels"]),
        ("[item everything bagels]", ["everything bagels"]),
        ("[item all the apples]", ["apples"]),
        ("[item rice] but not [except milk]", ["rice"]),
    ],
)
def test_the_whole_list_is_meant_only_when_said_and_less_its_exceptions(home, intent, words, items):
    stock_the_list(home, "milk", "apples", "everything bagels")
    assert sorted(step["item"] for step in resolved(home, f"{intent}: {words}")) == sorted(items)


def test_an_exception_that_is_not_on_the_list_is_a_question(home):
    assert "“caviar”" in resolved(home, "shopping.remove: take [item everything] but [except caviar] off")


@pytest.mark.parametrize(
    ("words", "counts"),
    [
        ("we're [count out of] [item tahini] and [item coffee]", {"tahini": 0, "coffee": 0}),
        ("used [less 4] [item diapers], bought [more 2] [item coffee]", {"diapers": 10, "coffee": 5}),
        ("we have [count 3 jars] of [item tahini]", {"tahini": 3}),
        ("we have [count 4] [item 9 volt batteries]", {"9 volt batteries": 4}),
    ],
)
def test_each_count_goes_to_its_own_item(home, words, counts):
    assert {step["item"]: step["count"] for step in resolved(home, f"pantry.set: {words}")} == counts


@pytest.mark.parametrize(("answer", "changed"), [("yes", ["pantry"]), ("no", [])])
def test_no_count_is_started_unasked_for_what_is_not_goods(home, planner_reads, answer, changed):
    before, text = state(home), planner_reads(sure("pantry.set: [item Leo's shoe size] is [count 4]"))
    assert "Shall I start a count" in home.ask(text, "Dana", conversation="one").question
    home.ask(answer, "Dana", conversation="one")
    assert list(changes(before, home)) == changed


@pytest.mark.parametrize(
    ("words", "owners"),
    [
        ("remind [who me] to [title buy a telescope for Mia]", ["Dana"]),
        ("[who I'll] [title buy a telescope for Mia]", ["Dana"]),
        ("put [title buy a telescope for Mia] on my to-do list", ["Dana"]),
        ("new task: [title buy a telescope for Mia]", [None]),
        ("remind [who us] to [title buy a telescope for Mia]", [None]),
        ("remind [who us both] to [title buy a telescope for Mia]", ["Dana", "Sam"]),
        ("remind [who the kids] except [except Mia] to [title buy a telescope for Mia]", ["Leo"]),
        ("[who everyone] but [except Mia] must [title buy a telescope for Mia]", ["Dana", "Sam", "Leo"]),
    ],
)
def test_only_the_who_slot_says_whose_task_it_is(home, words, owners):
    steps = resolved(home, f"task.add: {words}")
    assert [(step["title"], step.get("assignee")) for step in steps] == [
        ("Buy a telescope for Mia", owner) for owner in owners
    ]


def test_asking_after_an_outsiders_tasks_looks_for_their_name(home):
    assert resolved(home, "task.list: any reminders for [who Priya]") == [{"title": "Priya"}]


def add_from_done(home, when):
    [args] = resolved(home, f"task.add: remind [who me] to [title clean the tank] [when {when}]")
    return propose(home, "task.add", "Dana", **args)


def tank(home):
    return next(task for task in home.session("Dana").look().tasks() if task.title == "Clean the tank")


@pytest.mark.parametrize(
    ("when", "done", "due"),
    [
        ("every 3 weeks after I last did it", "2026-04-30", "2026-05-21"),
        ("every month after I last did it", "2026-05-31", "2026-06-30"),
        ("every 10 days after I last did it at 6pm", "2026-03-15", "2026-03-25T18:00:00-05:00"),
    ],
)
def test_a_task_can_repeat_from_the_day_it_was_done(home, clock, when, done, due):
    assert "after it is done" in add_from_done(home, when).summary
    before = tank(home)
    clock.set(f"{done}T09:00")
    assert tank(home) == before
    step = propose(home, "task.done", "Dana", title="clean the tank")
    assert (tank(home).due.isoformat(), tank(home).repeat) == (due, before.repeat)
    home.session("Dana").by_hand("undo", {"step": step.id})
    assert tank(home) == before
