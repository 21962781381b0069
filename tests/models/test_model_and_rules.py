"""A chat model catches what a rule's words miss, and rewords a declined rule. It only ever proposes."""

import json
import threading
from contextlib import nullcontext

import pytest
from scripted_model import Scripted, reopened

from homebase import BadInput, NotAllowed
from homebase.agent.near_misses import MOST_QUESTIONS
from homebase.authority.rules.own_words import OwnWords
from tests.helpers import propose, state, write_rules

SLEEPOVERS = 'Events called "sleepover" need both parents\' approval.'
SODA = 'The kids can\'t add "soda" to the shopping list.'


class Chat(Scripted):
    """Says yes to a question that holds any of `knows`."""

    name, tuned = "smollm3", False

    def __init__(self, *answers, knows=()):
        super().__init__(*answers)
        self._knows = knows

    def weigh(self, prompt, labels, *, seconds=None):
        self.weighed.append(prompt.text)
        yes = any(word in prompt.text for word in self._knows)
        return [float(yes), float(not yes)]


def party(home, title):
    return propose(home, "calendar.add", "Mia", title=title, start="2026-03-06T18:00")


def test_a_near_miss_goes_to_the_rules_own_approvers(home):
    write_rules(home, SLEEPOVERS)
    home = reopened(home, Chat(knows=["Slumber"]))
    near, twin = party(home, "Slumber party"), party(home, "Pool party")
    assert (near.needs, twin.needs) == ("all", "any")
    assert "takes “Slumber party” to count as sleepover" in near.because and SLEEPOVERS in near.because
    assert home.approve(near.id, "Dana").outcome == "waiting"
    assert home.approve(near.id, "Sam").outcome == "done"


def test_what_a_rule_may_forbid_is_put_to_an_adult_and_an_order_waits_too(home):
    write_rules(home, SODA, 'Nobody can order "drone" without Sam\'s approval.')
    home = reopened(home, Chat(knows=["Sprite", "quadcopter"]))
    assert propose(home, "shopping.add", "Mia", item="Sprite").approvers == ["Dana", "Sam"]
    assert propose(home, "purchase.order", "Dana", item="quadcopter", amount="80").approvers == ["Sam"]


def test_a_rule_about_a_dish_holds_and_has_its_near_misses(home):
    write_rules(home, "No shrimp on the meal plan.")
    home = reopened(home, Chat(knows=["Scampi"]))
    dishes = ("Shrimp tacos", "Scampi", "Bean tacos")
    steps = [propose(home, "meal.set", "Mia", day="2026-03-06", dish=dish) for dish in dishes]
    assert [step.outcome for step in steps] == ["refused", "waiting", "done"]


def test_the_model_is_asked_only_where_its_answer_could_tighten(home):
    write_rules(home, SODA, SLEEPOVERS, 'Homebase may add events called "swim" without asking.')
    home = reopened(home, model := Chat(knows=[""]))
    assert propose(home, "shopping.add", "Dana", item="Sprite").outcome == "done"
    assert propose(home, "shopping.add", "Mia", item="soda").outcome == "refused"
    assert party(home, "Sleepover").needs == "all" and home.ask("what's on today", "Mia").steps
    assert model.weighed == []
    assert party(home, "Pool").outcome == "waiting" and not any("swim" in one for one in model.weighed)


def test_a_home_can_turn_it_off_and_many_rules_cost_few_questions(home):
    write_rules(home, *(SODA.replace("soda", f"thing{letter}") for letter in "abcdefghij"))
    propose(reopened(home, model := Chat(), judge=False), "shopping.add", "Mia", item="tea")
    assert model.weighed == []
    propose(reopened(home, model), "shopping.add", "Mia", item="jam")
    assert len(model.weighed) == MOST_QUESTIONS


def test_guidance_is_put_as_narrow_questions_about_what_it_is_against(home):
    home.session("Dana").rules.save("# Guidance\n\n- Go easy on red meat.\n")
    home = reopened(home, model := Chat('{"avoid": "red\\nmeat"}', knows=["ribeye", "“mince” count"]))
    near, *twins = (propose(home, "shopping.add", "Mia", item=item) for item in ("ribeye", "leeks", "mince"))
    assert (near.outcome, near.guidance) == ("waiting", "Go easy on red meat.")
    assert [twin.outcome for twin in twins] == ["done", "done"]
    assert [one for one in model.weighed if "leeks" in one] == ["Does “leeks” count as red meat?"]
    assert len(model.written) == 1


def test_guidance_still_holds_if_the_model_cannot_name_what_it_is_against(home):
    home.session("Dana").rules.save("# Guidance\n\n- Go easy on red meat.\n")
    home = reopened(home, Chat("meat, I think", knows=["ribeye"]))
    assert propose(home, "shopping.add", "Mia", item="ribeye").outcome == "waiting"


def test_stopping_the_model_ends_the_request_and_is_no_way_round_it(home):
    stop, over = threading.Event(), threading.Event()

    class Slow(Chat):
        interrupt = over.set

        def weigh(self, *_, **__):
            stop.set()
            over.wait(30)
            return [0, 1]

    write_rules(home, SODA)
    home = reopened(home, Slow())
    with home.models.stopping_on(stop):
        assert "Stopped" in home.ask("add sprite to the list", "Mia").text
    assert over.is_set() and state(home)["shopping"] == ["rice"] and not home.models.failures


def reword(home, text, answer, by="Dana"):
    session = reopened(home, Chat(answer if isinstance(answer, str) else json.dumps(answer))).session(by)
    [draft] = session.rules.check({"policies/a.md": text}).rules
    assert not draft.understood
    return session.reword(draft)


DECLINED = "Mia can order up to $40, anything more and she asks Sam"


def test_a_rewording_is_read_back_and_nothing_is_saved(home):
    new = reword(home, DECLINED, {"rule": "Mia can't order over $40 without Sam's approval."})
    assert new.understood and "$40" in new.reading and new.examples
    assert home.session().rules.texts() == {}
    with pytest.raises(NotAllowed):
        reword(home, DECLINED, {"rule": new.text}, by="Mia")


@pytest.mark.parametrize(
    "answer",
    [
        {"rule": "Mia can't order over $400 without Sam's approval."},
        {"rule": "Mia can't order over $40."},
        {"rule": "Mia can order up to $40."},
        {"rule": "Mia can't order over $40 on Sundays without Sam's approval."},
        {"rule": "Mia and Leo can't order over $40 without Sam's approval."},
        {"rule": "Mia, Sam and 40 bananas."},
        {"rule": ""},
        {"other": 1},
        "[",
    ],
)
def test_a_wording_that_loses_something_or_makes_no_sense_is_not_offered(home, answer):
    with pytest.raises(BadInput):
        reword(home, DECLINED, answer)


@pytest.mark.parametrize(
    ("said", "wording", "offered"),
    [
        ("we're done with bottled water, stop buying it", "Nobody can order 'bottled water'.", True),
        ("we're done with bottled water, stop buying it", "Nobody can order 'soda water'.", False),
        (
            "we're done with bottled water, stop buying it",
            "Nobody can order 'water' without approval.",
            False,
        ),
        ("prawns are banned from orders forever & ever, Sam hates them", "Nobody can order 'prawns'.", True),
        ("we're done with buying prawns, well, except Sam", "Nobody can order 'prawns'.", False),
        ("Leo keeps pestering Tom by text. enough", "Leo can't text Tom.", True),
        ("Leo keeps pestering Tom by text. enough", "Leo can text Tom without asking.", False),
        ("Leo keeps pestering Tom by text. enough", "Nobody can text Tom.", False),
        ("never ever scrub a thing out of photos!!", "Nobody can delete photos.", True),
        ("never ever scrub a thing out of photos!!", "Nobody can delete the photo album.", False),
        ("never ever archive a thing out of photos!!", "Nobody can delete or archive photos.", False),
        ("ugh no more fishing lures, sam is NOT allowed to buy them", "Nobody can order 'lures'.", False),
        ("ugh no more fishing lures, sam is NOT allowed to buy them", "Sam can't order 'lures'.", True),
        ("kids keep pestering Tom by text. enough", "The kids can't text Tom.", True),
        ("kids keep pestering Tom by text. enough", "Nobody can text Tom.", False),
        ("ugh enough, no buying gum, slime or glitter", "Nobody can order 'gum' or 'slime'.", False),
        ("Leo can't edit the pantry, he zeroes rice for a lark", "Leo can't change the pantry.", True),
        (
            "Leo can't edit the pantry, he zeroes rice for a lark",
            "Leo can't change the pantry count for 'rice'.",
            False,
        ),
        ("Mia's shopping sprees need Sam's ok", "Sam can't order without Mia's approval.", False),
        ("Sam can move his stuff about, no need to ask, duh", "Sam can move events without asking.", True),
        ("Sam can move his stuff about, no need to ask, duh", "Sam can add events without asking.", False),
    ],
)
def test_a_wording_is_offered_only_if_it_keeps_to_the_parents_words(home, said, wording, offered):
    with nullcontext() if offered else pytest.raises(BadInput):
        assert reword(home, said, {"rule": wording}).understood


@pytest.mark.parametrize("thing", ["'toys'", "toys"])
def test_a_kind_in_the_models_wording_is_spelled_out(home, thing):
    new = reword(home, "Toys are a no, don't order them", {"rule": f"Nobody can order {thing}."})
    assert "“lego”" in new.reading


def test_a_doubtful_kind_with_no_members_is_reworded_whole(home):
    answers = ({"things": []}, {"rule": "Nobody can order 'mac and cheese'."})
    session = reopened(home, Chat(*map(json.dumps, answers))).session("Dana")
    [draft] = session.rules.check({"policies/a.md": "Don't order mac and cheese."}).rules
    assert session.reword(draft).reading.endswith("mentions “mac and cheese”.")


def test_an_approver_is_not_offered_as_the_one_who_is_bound(home):
    said = "kids must ask Sam about slime, and ditto Leo's gum"
    assert OwnWords(said, home.session().household).openings() == [
        *(f"{who} {can}" for who in ("Leo", "The kids") for can in ("can", "can't"))
    ]


def test_it_proposes_the_members_of_a_kind(home):
    new = reword(home, "The kids can't order collectibles.", {"things": ["stamps", 'coins" or "x', ""]})
    assert "“stamps”" in new.reading and "“collectibles”" in new.reading and "“x”" not in new.reading


def test_auto_asks_a_chosen_model_to_plan_only_on_a_reading(home, monkeypatch):
    model = Scripted("shopping.add; item: jazz")
    monkeypatch.setattr("homebase.llm.choose.open_model", lambda choice: model)
    for plans in (False, True):
        home.session("Dana").choose_model("http://127.0.0.1:1/v1", plans=plans)
        home.ask("play some jazz", "Dana")
        assert bool(model.written) == plans
