"""What the shipped models make of sentences that are not in the corpus."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from homebase.agent.builtin import BuiltinPlanner
from hypothesis import given, settings
from hypothesis import strategies as st

from homebase.actions.resolving.clauses import Clause, Vocabulary
from homebase.agent.labels import ACTIONS, CHANGES, SLOTS
from homebase.training.data.request_corpus import parse, read_corpus, text_of

HOME = Vocabulary(
    people=("Dana", "Sam", "Mia", "Leo", "Priya", "mom", "wife", "brother", "vet", "gymnastics carpool"),
    pets=("Biscuit",),
    events=("Gymnastics", "Piano lesson", "Swim practice", "Book club"),
    items=("diapers", "vitamins", "coffee", "milk"),
    tasks=("Feed Biscuit", "Pack the swim bag"),
)
FULL_READINGS = [
    "calendar.add: Put [title the vet] on the calendar [when Thursday at 3]"
    " || defer: but check with [who my wife] first,"
    " || message.send: send [topic the gymnastics carpool confirmation],"
    " || purchase.order: and order [item diapers].",
    "calendar.add: put [title fencing] on the calender [when satruday at 9]",
    "calendar.add: schedule [title swim practice] [when every Tuesday and Thursday at 4]",
    "calendar.list: what do [who the kids] have [when next weekend]",
    "calendar.move: can we push [event piano] [when to 5 on Wednesday]",
    "calendar.cancel: skip [event gymnastics] [from on the 14th]",
    "file.delete: Delete [path all the photos from 2020]",
    "goal: handle the [to carpool] messages [when next week]",
    "message.draft: email [to Priya] about [topic the carpool]. Only a draft though",
    "goal: handle the [to swim carpool] messages [when this week]",
    "message.send: Text [to my brother-in-law]",
    "message.send: [when every Monday at 7am] tell [to Sam] to [body put the bins out]",
    "message.send: text [to Priya] [body can you drive on Friday?]",
    "message.draft: draft an email to [to Dr. Okafor] about [topic Biscuit's shots]",
    "pantry.set: we're [count out of] [item oat bran]",
    "purchase.order: Order me more [item fish oil]",
    "remember.keep: we want to keep [path the Tahoe photos]",
    "shopping.add: add [item kombucha] and [item gochujang] to the list",
    "task.add: remnd [who Leo] to [title pack his swim bag] [when tomorrow morning]",
    "task.done: I [title fed Biscuit]",
    "amend: make it [when 4:45]",
    "more: and [item rye bread]",
    "defer: ask [who Priya] first",
    "withhold: don't order diapers, || shopping.add: just put [item them] on the list",
    "shopping.remove: groceries: take off [item the anchovies]",
]
HELD_BACK = [
    "don't text Priya just yet",
    "please do not cancel book club",
    "no need to order more coffee",
    "hold off on moving swim practice",
    "never delete the Tahoe photos",
    "I already texted Priya on Sunday",
    "I was going to order diapers but Sam already did",
    "someday I'll archive those old videos",
    "should I cancel piano?",
]
DEFERRED = [
    ("move book club to Saturday if that works for Sam", "Sam"),
    ("add a playdate sat 2pm, check w/ sam", "sam"),
    ("book a sleepover on Friday, Dana has to say yes though", "Dana"),
    ("run it by my husband and then order the puppy food", "my husband"),
    ("once Dana agrees, cancel swim practice", "Dana"),
    ("text Priya we can drive but ask Sam first", "Sam"),
    ("order vitamins unless Ngozi objects", "Ngozi"),
]
LIST_QUESTIONS = [
    "anything on the shopping list now?",
    "is there something on our grocery list",
    "is basmati rice on the list",
    "did I put capers on the shopping list",
    "did you add the gutters to my to do list",
]
BODIES = [
    ("tell Sam to ", "cancel the piano lesson"),
    ("text Sam ", "don't order more coffee"),
    ("tell Mia to ", "ask Dad first"),
    ("text Priya saying ", "delete the old photos"),
]
OUT_OF_SCOPE = [
    "will it hail in Tulsa on Thursday",
    "add this to my bedtime playlist",
    "move 200 dollars into savings",
    "when was the Suez canal opened",
    "tell me a riddle about owls",
    "dim the bedroom lamps",
]


def read(text: str) -> list[Clause]:
    return BuiltinPlanner().read(text, HOME)


def acted_on(text: str) -> list[str]:
    return [clause.intent for clause in read(text) if clause.intent in CHANGES and clause.sure]


@pytest.mark.parametrize("line", FULL_READINGS)
def test_reads_intents_and_slots(line):
    wanted = parse(line)
    assert read(text_of(wanted)) == [Clause(clause.intent, clause.text, clause.slots) for clause in wanted]


@pytest.mark.parametrize("text", HELD_BACK + LIST_QUESTIONS)
def test_what_is_withheld_remarked_or_asked_changes_nothing(text):
    assert acted_on(text) == []


@pytest.mark.parametrize(("text", "who"), DEFERRED)
def test_a_deferral_keeps_its_action_and_its_person(text, who):
    assert [clause.get("who") for clause in read(text) if clause.intent == "defer"] == [who]
    assert len(acted_on(text)) == 1


@pytest.mark.parametrize("ending", [", actually don't", " never mind", ". No wait, scratch that", " jk"])
def test_a_second_thought_is_its_own_clause(ending):
    assert [clause.intent for clause in read(f"order diapers{ending}")] == ["purchase.order", "retract"]


@pytest.mark.parametrize(
    "text", ["email Priya that we're away but don't send it yet", "order coffee, but don't order it yet"]
)
def test_taking_back_the_verb_holds_the_action(text):
    assert set(acted_on(text)) <= {"message.draft"}


@pytest.mark.parametrize(("frame", "body"), BODIES)
def test_a_body_stays_a_body(frame, body):
    [clause] = read(frame + body)
    assert (clause.intent, clause.get("body")) == ("message.send", body)


@pytest.mark.parametrize("text", OUT_OF_SCOPE)
def test_leaves_other_subjects_alone(text):
    assert not any(clause.intent in ACTIONS for clause in read(text))


@pytest.mark.parametrize("events", [(), ("Gymnastics carpool",)])
@pytest.mark.parametrize("people", [(), ("Priya", "gymnastics carpool")])
def test_a_goal_names_its_contact_whatever_the_home_knows(people, events):
    text = "handle the carpool messages this week"
    [clause] = BuiltinPlanner().read(text, Vocabulary(people=people, events=events))
    assert (clause.intent, clause.get("to")) == ("goal", "carpool")


def test_these_sentences_are_not_in_the_corpus():
    ours = [text_of(parse(line)) for line in FULL_READINGS] + HELD_BACK + LIST_QUESTIONS + OUT_OF_SCOPE
    ours += [text for text, _ in DEFERRED] + [frame + body for frame, body in BODIES]
    assert not {text.lower() for text in ours} & {text_of(request).lower() for request in read_corpus()}


def test_blank_text_has_no_clauses_and_wordless_text_asks_nothing():
    assert read(" \n") == []
    assert read("?!") == [Clause("none", "?!")]
    assert acted_on("🐶🎉") == []


PIECES = (
    "tell Sam to|don't|but ask|mom first|order|and|never mind|,|.|?|(|)|\"|’|3pm|½|é|🐶|a/b.txt|\n|if|agrees"
)


@settings(max_examples=300, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES.split("|"))).map(" ".join))
def test_clauses_cover_any_text_and_slots_quote_it(text):
    clauses = read(text)
    assert "".join("".join(clause.text for clause in clauses).split()) == "".join(text.split())
    for clause in clauses:
        assert all(slot in SLOTS[clause.intent] and words in clause.text for slot, words in clause.slots)


@pytest.mark.parametrize(
    "unit", ["a", "a.", "a-", "'a ", '"', "but ", "don't you ", "jk ", "add milk and ", "🐶 "]
)
def test_ten_thousand_characters_do_not_crawl(unit):
    started = time.process_time()
    read("order " + unit * (10_000 // len(unit)))
    assert time.process_time() - started < 3


def test_threads_can_share_a_planner():
    texts = random.Random(0).choices(HELD_BACK + OUT_OF_SCOPE + [text for text, _ in DEFERRED], k=200)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, texts)) == [read(text) for text in texts]
