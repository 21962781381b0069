"""Whatever is chosen on the form, the sentence that it writes means just that."""

import os
from dataclasses import replace
from datetime import date, time
from decimal import Decimal
from itertools import product
from random import Random

import pytest

from homebase.authority.rules import conditions as c
from homebase.authority.rules import form
from homebase.authority.rules.book import read_one
from homebase.authority.rules.form import Choices, RuleForm
from homebase.authority.rules.meaning import Effect
from homebase.authority.rules.timing import Dates, When
from homebase.catalogue import CATALOGUE
from homebase.common.errors import BadInput

TODAY = date(2027, 3, 10)
ADULTS, KIDS = ("Dana", "Sam"), ("Mia", "Leo", "Nora")
MEMBERS = (*ADULTS, *KIDS)
KNOWN = (*MEMBERS, "Priya", "Tom", "Ruth", "Dr. Okafor", "Maple Street School")
FIELDS = {"calendar": "title", "task": "title", "file": "path", "config": "key"}
DAYS = {"on weekdays": range(5), "on weekends": (5, 6), "on school nights": (6, 0, 1, 2, 3)}
DAYS |= {"every day": range(7)} | {words: [day] for day, words in enumerate(form.DAYS[4:])}
HOURS = {
    ("at any hour", ()): None,
    ("after", (time(20, 30),)): (1230, None),
    ("before", (time(7),)): (None, 420),
    ("between", (time(9), time(17))): (540, 1020),
    ("between", (time(22), time(6))): (1320, 360),
    ("during quiet hours", ()): (1320, 480),
}
DATES = list(product((None, date(2027, 4, 1)), (None, date(2028, 1, 9))))
COMPARISONS = {"over": ">", "at least": ">=", "under": "<", "up to": "<="}
# For each choice of action, who and when are drawn this many times. Raise it to try the whole product.
DRAWS = int(os.environ.get("RULE_FORM_DRAWS", "1"))


@pytest.fixture(scope="module")
def rule_form(rules_family):
    return RuleForm(rules_family, TODAY)


def doing(rule_form, action):
    return next(one for one in rule_form.doings if one.action.name == action)


def requesters(who):
    if who.startswith("anyone"):
        return tuple(name for name in MEMBERS if who != f"anyone except {name}")
    return {"the kids": KIDS, "the adults": ADULTS}.get(who, (who,))


def meant(chosen):
    """Every test but that of the days and hours."""
    who, domain = requesters(chosen.who), chosen.doing.action.domain.name
    tests = [c.Requester(who)] if who != MEMBERS else []
    if chosen.which != "all":
        field = "folder" if "folder" in chosen.which else FIELDS.get(domain, "item")
        tests.append(c.Mentions(field, tuple(chosen.things.split(", ")), inverted="except" in chosen.which))
    if form.NAMES in chosen.whom:
        role = {"message": c.Recipient, "task": c.Assignee, "calendar": c.Attendee}[domain]
        names = ("Dana", "Leo") if domain == "task" else (*KIDS, "Dr. Okafor")
        tests.append(role(names, inverted="except" in chosen.whom))
    elif chosen.whom != "anyone":
        tests.append(
            {
                "to anyone in the family": c.Recipient(MEMBERS),
                "to anyone outside the family": c.Recipient(MEMBERS, inverted=True),
                "to strangers": c.Recipient(KNOWN, inverted=True),
                "for themselves": c.OwnTask(),
                "for anyone else": c.OwnTask(inverted=True),
                "with other attendees": c.SharedEvent(),
            }[chosen.whom]
        )
    if chosen.first_day or chosen.last_day:
        tests.append(Dates(chosen.first_day, chosen.last_day))
    if chosen.limit:
        tally, items = None, next((test for test in tests if isinstance(test, c.Mentions)), None)
        if chosen.counting != "an order":
            pooled, everyone = "in total" in chosen.counting, chosen.who.startswith("anyone")
            shared_by = who if pooled and not everyone else None
            tally = c.Tally(chosen.counting.split()[1], shared_by, items, pooled and everyone)
        tests.append(c.Amount(COMPARISONS[chosen.limit], 125050, tally))
    return set(tests)


def assert_means(rule_form, family, chosen):
    sentence = rule_form.sentence(chosen)
    rule = read_one(sentence, family, TODAY)
    if chosen.doing.action.name == "meal.set" and chosen.which != "all" and form._when(chosen):
        assert not rule.understood and "which day a meal is for" in rule.reading, sentence
        return
    assert rule.understood, f"{sentence} {rule.reading}"
    [clause], action = rule.clauses, chosen.doing.action
    effect = {form.NEVER: Effect.FORBID, form.FREELY: Effect.ALLOW}.get(chosen.decides, Effect.REQUIRE)
    assert clause.effect is effect, sentence
    assert {CATALOGUE[name].domain for name in clause.actions} == {action.domain}, sentence
    # A search shows only what may be read, so a restriction on finding some files is one on reading them.
    is_search = action.name == "file.find" and chosen.which != "all" and effect is not Effect.ALLOW
    assert ("file.read" if is_search else action.name) in clause.actions, sentence
    if effect is Effect.REQUIRE:
        names = ADULTS if "parent" in chosen.decides else (chosen.decides,)
        needs, other = "all" if chosen.decides == "both parents" else "any", "other" in chosen.decides
        approvers = clause.approvers
        assert (approvers.names, approvers.needs, approvers.besides_requester) == (names, needs, other), (
            sentence
        )

    terms = set(c.terms(clause.condition))
    whens = [term for term in terms if isinstance(term, When)]
    assert terms - set(whens) == meant(chosen), sentence
    nights = (1020, None) if chosen.days == "on school nights" else None
    days, hours = frozenset(DAYS[chosen.days]), HOURS[chosen.hours, chosen.times] or nights
    found = [(when.days, when.hours and (when.hours.start, when.hours.end)) for when in whens]
    assert found == ([(days, hours)] if hours or len(days) < 7 else []), sentence


def what_can_be_chosen(rule_form):
    for one in rule_form.doings:
        domain = one.action.domain.name
        things = "quiet hours, briefing time" if domain == "config" else "toys, hot wheels"
        names = "mom, leo" if domain == "task" else "the kids, the vet"
        amounts = [(None, "an order"), *(product(form.LIMITS, form.COUNTING) if one.action.spends else ())]
        for which, whom, decides, (limit, counting) in product(
            one.which, one.whom, rule_form.deciders(one), amounts
        ):
            chosen = Choices(one, decides=decides, which=which, things=things, whom=whom, names=names)
            yield replace(chosen, limit=limit, amount=Decimal("1250.50"), counting=counting)


def who_and_when(rule_form):
    return [
        {"who": who, "days": days, "hours": hours, "times": times, "first_day": first, "last_day": last}
        for who, days, (hours, times), (first, last) in product(rule_form.who, form.DAYS, HOURS, DATES)
    ]


def test_every_choice_of_what_how_much_and_who_decides(rule_form, rules_family):
    random, rest = Random(7), who_and_when(rule_form)
    for chosen in what_can_be_chosen(rule_form):
        for more in random.sample(rest, DRAWS):
            assert_means(rule_form, rules_family, replace(chosen, **more))


def test_every_choice_of_who_and_when(rule_form, rules_family):
    random, rest = Random(7), list(what_can_be_chosen(rule_form))
    for more in who_and_when(rule_form):
        assert_means(rule_form, rules_family, replace(random.choice(rest), **more))


def test_every_action_that_a_rule_can_cover_is_reached(rule_form, rules_family):
    rules = (read_one(rule_form.sentence(Choices(one)), rules_family, TODAY) for one in rule_form.doings)
    reached = {action for rule in rules for action in rule.clauses[0].actions}
    # These three are done only by hand, and no sentence names them.
    assert CATALOGUE.keys() - reached == {"pantry.import", "purchase.mark", "undo"}


def test_a_pin_is_never_offered_to_homebase(rule_form):
    fixed = {one.action.name for one in rule_form.doings if form.FREELY not in rule_form.deciders(one)}
    assert fixed == {"purchase.order", "calendar.cancel", "message.send_as", "file.delete"}


def test_what_is_typed_stays_a_name(rule_form):
    chosen = Choices(doing(rule_form, "purchase.order"), which="only …", things='a" or not "b, <!-- c, ,')
    assert rule_form.sentence(chosen) == 'Nobody can order "a or not b" or "c".'


def test_a_month_that_is_also_a_name(rules_family):
    april = rules_family.people[-1].model_copy(update={"name": "April"})
    rule_form = RuleForm(rules_family.model_copy(update={"people": (*rules_family.people, april)}), TODAY)
    rule = rule_form.rule(Choices(doing(rule_form, "purchase.order"), "April", last_day=date(2027, 4, 9)))
    assert "when April asks and it is Fri 9 Apr 2027 or earlier" in rule.reading


def test_a_currency_with_no_sign(rules_family):
    swiss = rules_family.model_copy(update={"currency": "CHF"})
    rule_form = RuleForm(swiss, TODAY)
    chosen = Choices(doing(rule_form, "purchase.order"), limit="over", amount=Decimal(1500))
    assert read_one(rule_form.sentence(chosen), swiss, TODAY).reading.endswith("is over 1,500.00 CHF.")


@pytest.mark.parametrize(
    ("action", "choices", "question"),
    [
        ("purchase.order", {"which": "only …", "things": " , "}, "Which ones?"),
        ("config.set", {"which": "only …", "things": "volume"}, "There are quiet hours and briefing time"),
        ("message.send", {"whom": "to …", "names": "Zed"}, "Who is “Zed”?"),
        ("task.add", {"whom": "for …", "names": "Tom"}, "Who is “Tom”?"),
        ("task.add", {"first_day": date(2027, 5, 2), "last_day": date(2027, 5, 1)}, "comes before"),
    ],
)
def test_it_says_what_is_missing(rule_form, action, choices, question):
    with pytest.raises(BadInput, match=question):
        rule_form.sentence(Choices(doing(rule_form, action), **choices))
