"""A parent keeps a present secret, and it is absent wherever that person looks."""

import json

import pytest
from typer.testing import CliRunner

from homebase.cli import app
from homebase.common.errors import BadInput, NotAllowed
from tests.helpers import FRIDAY, add_event, add_files, everything_shown, propose, say, write_rules
from tests.scripted_planner import sure, unsure

BIKE = "add pick up Leo's bike to the calendar Friday at 4"


@pytest.mark.parametrize(
    ("texts", "word", "kept_from"),
    [
        (["order a Lego set for Mia's birthday, keep it secret", "I ordered it"], "lego", "Mia and Leo"),
        ([f"{BIKE}, don't let Leo see it", "yes", "make it 5", "yes"], "bike", "Leo"),
        ([BIKE, "yes", "keep that secret from the kids"], "bike", "Mia and Leo"),
        ([BIKE, "yes", "add milk", "hide the bike from Leo"], "bike", "Leo"),
        (["add a watch for Sam to the shopping list, it's a surprise"], "watch", "Sam, Mia and Leo"),
        (["add a kite to the shopping list, it's a surprise", "and string"], "string", "Mia and Leo"),
        (["remind me to wrap the drone today, keep it from my husband"], "drone", "Sam"),
        (["add opera with Ruth, keep it secret from Sam", "tomorrow at 7pm"], "opera", "Sam"),
        (
            ["save a note called puppy saying collect her Sunday, keep it secret", "yes"],
            "puppy",
            "Mia and Leo",
        ),
        (["text Tom that I bought Sam a watch, keep it secret from Sam"], "watch", "Sam"),
    ],
)
def test_a_secret_is_absent_until_it_is_revealed(home, texts, word, kept_from):
    assert f"Kept secret from {kept_from}" in say(home, *texts).text
    for name in (*kept_from.replace(" and", ",").split(", "), None):
        assert word not in everything_shown(home, name), name
    assert word in everything_shown(home, "Dana")
    assert "No longer a secret" in say(home, "reveal everything").text
    assert word in everything_shown(home, "Sam")
    assert home.session().log.first_break() is None


KITE = "shopping.add+secret: add [item a kite],"
KIDS, OTHERS = {"Mia", "Leo"}, {"Sam", "Mia", "Leo"}


def blind_to(home, word="kite"):
    assert word in everything_shown(home, "Dana")
    return {name for name in OTHERS if word not in everything_shown(home, name)}


def kept_from(reply):
    [step] = reply.steps
    return set(step.secret.kept_from)


@pytest.mark.parametrize(
    ("words", "whom"),
    [
        (", keep it a secret from Mia and Leo", KIDS),
        (" and keep it secret", KIDS),
        (" but don’t let the kids see", KIDS),
        (". Leo mustn't find out!", {"Leo"}),
        (" - it's a surprise for dad", {"Sam"}),
        (" as a surprise", KIDS),
        (" (secret)", KIDS),
        (" without Mia knowing", {"Mia"}),
        (", it's a surprise so don't tell Leo", {"Leo"}),
        (", keep it from Mia until her birthday", {"Mia"}),
        (", make sure Leo doesn't see it please", {"Leo"}),
        (", adults only", KIDS),
        (", not a word to Mia", {"Mia"}),
        (", for my eyes only", OTHERS),
    ],
)
def test_the_ways_of_asking(home, words, whom):
    reply = say(home, f"order a kite{words}")
    assert kept_from(reply) == whom and reply.steps[0].args["item"] == "kite"


@pytest.mark.parametrize(
    ("words", "whom"),
    [
        ("keep it secret", KIDS),
        ("hide it from Leo", {"Leo"}),
        ("don't tell Mia", {"Mia"}),
        ("hush hush", KIDS),
        ("adults only", KIDS),
        ("between us", OTHERS),
    ],
)
def test_a_common_phrase_hides_it_even_if_the_reader_misses_it(home, planner_reads, words, whom):
    reply = say(home, planner_reads(sure(f"shopping.add: add [item a kite], {{{words}}}")))
    if not reply.steps:
        home.ask("yes", "Dana", conversation=reply.conversation)
    assert blind_to(home) == whom


@pytest.mark.parametrize(
    ("rider", "whom"),
    [
        ("[who parents only]", KIDS),
        ("[who adults only], and not [who Sam]", OTHERS),
        ("[who between Sam and me]", KIDS),
        ("just between me and [who Sam]", KIDS),
        ("only [who Sam] can know", KIDS),
        ("only [who Leo] can't know", {"Leo"}),
        ("keep it from [who everyone] except [who Sam]", KIDS),
        ("everyone can see it except [who Sam]", {"Sam"}),
        ("keep it from [who Sam] only", {"Sam"}),
        ("nobody but [who me] should see it", OTHERS),
        ("[who me] only", OTHERS),
        ("not on [who Mia's] screen", {"Mia"}),
        ("[who the little ones] mustn't hear", KIDS),
    ],
)
def test_those_who_may_know_are_not_taken_for_those_who_may_not(home, planner_reads, rider, whom):
    assert kept_from(say(home, planner_reads(sure(KITE), sure(f"secret: {rider}")))) == whom


@pytest.mark.parametrize("rider", ["not a word to [who Bob]", "only [who Bob] can know"])
def test_a_name_that_nobody_has_stops_the_request(home, planner_reads, rider):
    reply = say(home, planner_reads(sure(KITE), sure(f"secret: {rider}")))
    assert "“Bob”" in reply.text and not reply.steps


def test_a_secret_on_one_of_two_requests_covers_both_and_says_so(home, planner_reads):
    clauses = ("shopping.add: add [item jam]", "purchase.order+secret: and order [item a kite],")
    reply = say(home, planner_reads(*map(sure, clauses), sure("secret: keep that from [who Leo]")))
    assert "covers “add jam” too" in reply.text and len(reply.steps) == 2
    assert "Leo" in blind_to(home)


def test_a_secret_outlasts_a_doubt(home, planner_reads):
    doubted = say(home, planner_reads(unsure(KITE), sure("secret: mum's the word")))
    assert "would be kept secret from Mia and Leo" in doubted.text and not doubted.steps
    home.ask("yes", "Dana", conversation=doubted.conversation)
    assert blind_to(home) == KIDS


@pytest.mark.parametrize(
    "turns", [["keep it secret", "yes"], ["hide the kite from the kids", "yes"], ["yes, and keep it secret"]]
)
def test_a_secret_can_be_added_while_a_doubt_is_open(home, planner_reads, turns):
    planner_reads(sure("yes: yes,"), sure("secret: and keep it secret"))
    say(home, "add jam", planner_reads(unsure("shopping.add: add [item a kite]")), *turns)
    assert (blind_to(home), blind_to(home, "jam")) == (KIDS, set())


def test_a_secret_can_come_with_an_answer_or_a_correction(home, planner_reads):
    rider = sure("secret: and keep it secret")
    say(home, "add 6 kites", planner_reads(sure("amend: make it [quantity 12],"), rider))
    assert home.session("Dana").look().shopping()[-1].quantity == "12" and blind_to(home) == KIDS
    say(home, "add opera with Ruth", planner_reads(sure("amend: [when tomorrow at 7pm],"), rider))
    assert home.approvals()[0].args["start"].startswith("2026-03-03T19:00")
    assert blind_to(home, "opera") == KIDS


def test_a_guess_at_a_secret_hides_nothing_and_says_so(home, planner_reads):
    assert "nothing is hidden" in say(home, "add jam", planner_reads(unsure("secret: keep it cold"))).text
    assert blind_to(home, "jam") == set()


def test_a_child_is_refused_a_secret_in_any_words(home, planner_reads):
    reply = say(home, planner_reads(sure(KITE), sure("secret: lips sealed")), by="Leo")
    assert "Only an adult" in reply.text and not reply.steps


@pytest.mark.parametrize(
    "text",
    [
        "tell Sam it's a surprise",
        "tell Sam to keep it secret from Mia",
        "remind me to keep it secret",
        "add secret santa Friday at 2",
        "remind me to cover the pool and keep it from freezing",
        "remind me to split the bill between us",
    ],
)
def test_words_that_ask_for_no_secret(home, text):
    reply = say(home, text)
    assert reply.steps and not any(step.secret for step in reply.steps)


def test_a_present_is_one_order_and_keeps_its_title(home):
    assert [s.args["item"] for s in say(home, "order a Lego set for Mia's birthday").steps] == ["Lego set"]
    assert say(home, BIKE).steps[0].args["title"] == "Pick up Leo's bike"


def test_a_secret_leaves_no_trace_in_clashes_reminders_or_the_briefing(home, clock):
    say(home, f"{BIKE}, keep it secret", "yes")
    say(home, "remind Leo to collect the helmet Friday, keep it secret from Leo")
    clashing = {"title": "Leo's swim", "start": "2026-03-06T16:00"}
    assert propose(home, "calendar.add", "Leo", **clashing).concerns == []
    [concern] = propose(home, "calendar.add", "Dana", **clashing | {"title": "Leo's judo"}).concerns
    assert "something secret" in concern.fact
    for moment in ("2026-03-05T16:00", "2026-03-06T09:00", "2026-03-06T15:35"):
        clock.set(moment)
        home.tick()
    assert "bike" in " ".join(message.body for message in home.session("Dana").look().messages())
    shown = everything_shown(home, "Leo")
    assert "bike" not in shown and "helmet" not in shown


def test_its_number_leads_nowhere(home):
    [step] = say(home, f"{BIKE}, keep it from Sam and Leo").steps
    assert step.approvers == ["Dana"]
    for name in ("Sam", "Leo"):
        session = home.session(name)
        for answer in (session.approve, session.deny, session.undo, session.take_instead):
            with pytest.raises(BadInput, match="There is no step"):
                answer(step.id)
        listing = CliRunner().invoke(app, ["approvals", "--as", name, "--json", *_at_home(home)])
        assert json.loads(listing.stdout) == []
    home.approve(step.id, "Dana")
    uid = home._gate.steps.get(step.id).result.data["uid"]
    tries = [
        propose(home, "undo", "Leo", origin="mcp", step=step.id),
        propose(home, "calendar.cancel", "Leo", origin="mcp", event="x", uid=uid),
        propose(home, "calendar.move", "Leo", origin="mcp", event="pick up", start="2026-03-07T10:00"),
    ]
    assert all(one.outcome == "refused" and "bike" not in one.model_dump_json() for one in tries)


def _at_home(home):
    return ["--home", str(home.folder.root), "--now", home.session().now().isoformat()]


def test_asking_for_the_same_thing_gives_nothing_away(home):
    say(home, "add a scooter to the shopping list, keep it secret", f"{BIKE}, keep it secret")
    assert not say(home, BIKE, by="Leo").steps[0].repeated
    assert "doesn't have" in say(home, "take the scooter off the shopping list", by="Leo").text
    added = say(home, "add a scooter to the shopping list", by="Leo")
    assert added.text == "Added scooter to the shopping list."
    assert "scooter" in [item.name for item in home.session("Leo").look().shopping()]
    home.undo(added.steps[0].id, "Leo")
    assert [len(home.session(name).look().shopping()) for name in ("Leo", "Dana")] == [1, 2]


def test_a_secret_never_weakens_the_gate(home):
    write_rules(home, "Orders over $100 need both parents' approval.", "No events on Sundays.")
    reply = say(home, "order a watch for Sam for $300, keep it secret from Sam")
    [order] = reply.steps
    assert (order.verdict, order.approvers, order.needs) == ("ask", ["Dana"], "any")
    assert "needs a yes from Sam, who must see it" in reply.text and home.session("Sam").approvals() == []
    assert home.approve(order.id, "Dana").outcome == "waiting"
    assert [step.id for step in home.session("Sam").approvals()] == [order.id]
    assert say(home, "add the party Sunday at 3, keep it secret").steps[0].verdict == "refuse"


def test_a_secret_order_counts_against_the_budget(home):
    write_rules(home, "The household may not spend more than $100 a week.")
    say(home, "order a kite for $90, keep it from Sam", "I ordered it")
    assert home.check("purchase.order", "Sam", {"item": "tea", "amount": "20"}).verdict == "refuse"


def test_a_child_hides_nothing_and_reveals_nothing(home):
    say(home, "add a kite to the shopping list, keep it secret from Mia")
    reply = say(home, "add candy to the shopping list, keep it secret from mom", by="Leo")
    assert "Only an adult" in reply.text and not reply.steps
    assert home.log.entries("Dana", search="candy", person="Leo")
    for name in ("Leo", "Mia"):
        assert "no secrets" in say(home, "what secrets are there?", "reveal the kite", by=name).text
    assert "kite" not in everything_shown(home, "Mia")
    with pytest.raises(NotAllowed):
        home._gate.secrets.start(["Dana"], "Leo")


def test_a_partner_keeps_oversight(home, tmp_path):
    say(home, "order a watch, keep it secret from Sam")
    sealed = home.log.entries("Sam", step="1")
    assert sealed and {(entry.person, entry.action, entry.args) for entry in sealed} == {("Dana", None, None)}
    assert home.log.entries("Mia", step="1")  # it was not kept from her, and reads as any parent's step
    assert "no secrets" in say(home, "reveal the watch", by="Sam").text
    home.session("Sam").by_hand("calendar.add", {"title": "Poker", "start": "2026-03-06T20:00"})
    assert "only what you have added" in say(home, "keep poker secret from Sam").text
    assert "not what comes of it" in say(home, "take rice off the list, keep it secret from Sam").text
    assert "watch" in (home.session("Sam").offramp(tmp_path / "out").folder / "log.csv").read_text()


def test_things_already_there_can_be_kept_from_children(home):
    add_event(home, "Circus", "2026-03-06T18:00")
    add_files(home, "presents/ideas.md")
    say(
        home,
        "keep the circus secret from the kids",
        "keep the presents folder secret from the kids",
        by="Sam",
    )
    assert "There is no file" in say(home, "read presents/ideas.md", by="Mia").text
    assert "circus" not in everything_shown(home, "Leo") and "ideas" not in everything_shown(home, "Leo")
    assert "Now kept only from Leo" in say(home, "let Mia see the circus", by="Sam").text
    assert [len(home.agenda(FRIDAY, by=name)) for name in ("Mia", "Leo")] == [1, 0]


def test_nothing_is_done_when_it_is_unclear_from_whom(home):
    reply = say(home, "order a kite, keep it secret from Bob")
    assert "“Bob”" in reply.text and not reply.steps
    assert "Tom can't see" in say(home, "remind me to wrap Tom's present, keep it from Tom").text


def test_a_dry_run_keeps_nothing(home):
    assert "Would be kept secret from Leo" in home.ask(f"{BIKE}, hide it from Leo", "Dana", dry_run=True).text
    assert "no secrets" in say(home, "any secrets?").text


def test_not_telling_is_a_secret_after_a_present_but_calls_off_a_message(home):
    assert "Kept secret from Leo" in say(home, "order a drum for Leo's birthday", "don't tell Leo").text
    assert "Kept secret from Mia" in say(home, "order a doll for Mia's birthday, don't tell her").text
    for words in ("don't let Tom know yet", "don't tell Tom"):
        assert "called it off" in say(home, "text Tom the party is on", words).text
    assert home.approvals() == []


def test_a_secret_step_earns_no_trust_that_would_show_on_the_ladder(home):
    [step] = say(home, "text Tom that I bought Sam a watch, keep it secret from Sam").steps
    assert home.approve(step.id, "Dana", trust=True).outcome == "done"
    assert not any(rung.scope.person for rung in home.session("Sam").ladder.rungs())


def test_a_secret_steps_number_reads_like_one_that_was_never_given(home):
    def complaint():
        with pytest.raises(BadInput) as refused:
            home.undo("1", "Mia")
        return str(refused.value)

    before = complaint()
    say(home, "add a kite to the shopping list, it's a surprise")
    assert complaint() == before
