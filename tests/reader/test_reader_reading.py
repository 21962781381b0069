"""What the shipped reader makes of sentences that are not in the corpus."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from homebase.actions.resolving.clauses import Clause
from homebase.agent.labels import ACTIONS, CHANGES, READER_SLOTS
from homebase.agent.reader.loading import reader_folder
from homebase.agent.reader.network import Network
from homebase.training.data.request_corpus import parse, read_corpus, text_of
from homebase.training.reader.card import reading_of

FULL_READINGS = [
    "calendar.add+ask: Put [title the vet] on the calendar [when Thursday at 3]"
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
    "message.send+show: email [to Priya] about [topic the carpool]. || preview: Only a draft though",
    "goal: handle the [to swim carpool] messages [when this week]",
    "message.send: Text [to my brother-in-law]",
    "message.send: [when every Monday at 7am] tell [to Sam] [body to put the bins out]",
    "message.send: text [to Priya] [body can you drive on Friday?]",
    "message.draft: draft an email to [to Dr. Okafor] about [topic Biscuit's shots]",
    "pantry.set: we're [count out of] [item oat bran]",
    "purchase.order: Order me more [item fish oil]",
    "remember.keep: we want to keep [path the Tahoe photos]",
    "shopping.add: add [item kombucha] and [item gochujang] to the list",
    "task.add: remnd [who Leo] to [title pack his swim bag] [when tomorrow morning]",
    "task.done: [who I] [title fed Biscuit]",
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
    ("tell Sam ", "to cancel the piano lesson"),
    ("text Sam ", "don't order more coffee"),
    ("tell Mia ", "to ask Dad first"),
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


@pytest.fixture(scope="module")
def read():
    return Network(reader_folder(None)).read


def wanted_now(clauses):
    return [one.intent for one in clauses if one.intent in CHANGES and one.sure and not one.stances]


@pytest.mark.parametrize("line", FULL_READINGS)
def test_reads_intents_stances_and_slots(read, line):
    clauses = read(text_of(parse(line)))
    assert reading_of(clauses) == reading_of(parse(line))
    assert all(clause.sure for clause in clauses if clause.intent in CHANGES)


@pytest.mark.parametrize("text", HELD_BACK + LIST_QUESTIONS)
def test_what_is_withheld_remarked_or_asked_changes_nothing(read, text):
    assert wanted_now(read(text)) == []


@pytest.mark.parametrize(("text", "who"), DEFERRED)
def test_a_deferral_keeps_its_action_and_its_person(read, text, who):
    assert [clause.get("who") for clause in read(text) if clause.intent == "defer"] == [who]
    assert [clause.stances for clause in read(text) if clause.intent in CHANGES] == [{"ask"}]


@pytest.mark.parametrize("ending", [", actually don't", " never mind", ". No wait, scratch that", " jk"])
def test_a_second_thought_is_its_own_clause(read, ending):
    order, thought = read(f"order diapers{ending}")
    assert (order.intent, order.stances, thought.intent) == ("purchase.order", {"back"}, "retract")


@pytest.mark.parametrize(
    "text", ["email Priya that we're away but don't send it yet", "order coffee, but don't order it yet"]
)
def test_taking_back_the_verb_holds_the_action(read, text):
    assert set(wanted_now(read(text))) <= {"message.draft"}


@pytest.mark.parametrize(("frame", "body"), BODIES)
def test_a_body_stays_a_body(read, frame, body):
    [clause] = read(frame + body)
    assert (clause.intent, clause.get("body")) == ("message.send", body)


@pytest.mark.parametrize("text", OUT_OF_SCOPE)
def test_leaves_other_subjects_alone(read, text):
    assert not any(clause.intent in ACTIONS for clause in read(text))


def test_these_sentences_are_not_in_the_corpus():
    ours = [text_of(parse(line)) for line in FULL_READINGS] + HELD_BACK + LIST_QUESTIONS + OUT_OF_SCOPE
    ours += [text for text, _ in DEFERRED] + [frame + body for frame, body in BODIES]
    for path in Path(__file__).with_name("sentences").iterdir():
        ours += path.read_text(encoding="utf-8").splitlines()
    assert not {text.lower() for text in ours} & {text_of(request).lower() for request in read_corpus()}


def test_blank_text_has_no_clauses_and_wordless_text_asks_nothing(read):
    assert read("") == read(" \n") == []
    assert read("?!") == [Clause("none", "?!")]
    assert wanted_now(read("🐶🎉")) == []


PIECES = (
    "tell Sam to|don't|but ask|mom first|order|and|never mind|,|.|?|(|)|\"|’|3pm|½|é|🐶|a/b.txt|\n|if|agrees"
)


@settings(max_examples=300, deadline=None, derandomize=True)
@given(text=st.text() | st.lists(st.sampled_from(PIECES.split("|"))).map(" ".join))
@example(text="add cafe\u0301 au lait, İncir, 豆腐 and दूध\u200b to the\xa0list")
@example(text="tell Sam 👨\u200d👩\u200d👧 ❤\ufe0f \u202eשלום\x00 ﬁne")
@example(text="tell Sam (it's late!)and order tea")
@example(text="tell Sam “hi”,and add milk")
def test_clauses_cover_any_text_and_slots_are_runs_of_it(read, text):
    assert_covered(text, read(text))


@pytest.mark.parametrize(
    "unit", ["a", "a.", "a-", "'a ", '"', "but ", "don't you ", "jk ", "add milk and ", "🐶 ", "豆", "\u200b"]
)
def test_the_longest_request_is_covered(read, unit):
    text = ("order " + unit * 4000)[:4000]
    assert_covered(text, read(text))


def assert_covered(text, clauses):
    assert "".join("".join(clause.text for clause in clauses).split()) == "".join(text.split())
    for clause in clauses:
        assert 0 <= clause.confidence <= 1.0001
        reached = 0
        for slot, words in clause.slots:
            assert words and slot in READER_SLOTS[clause.intent]
            reached = clause.text.index(words, reached) + len(words)


def test_nothing_is_sure_where_the_end_was_out_of_reach(read):
    clauses = read("add milk to the list. " + "It has been a long day. " * 100 + "Actually don't.")
    assert not any(clause.sure for clause in clauses)


def test_threads_can_share_a_reader(read):
    texts = (HELD_BACK + OUT_OF_SCOPE + [text for text, _ in DEFERRED]) * 5
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(read, texts)) == [read(text) for text in texts]
