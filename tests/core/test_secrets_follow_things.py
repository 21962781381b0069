"""A secret belongs to the thing, wherever that goes and whoever comes to live in the home."""

import shutil
from datetime import date

import pytest

from homebase import Home
from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from tests.hardship import database
from tests.helpers import (
    MONDAY,
    add_event,
    add_files,
    edit_household,
    everything_shown,
    notices,
    propose,
    say,
    write_rules,
)
from tests.scripted_planner import sure

TELESCOPE = "add a telescope to the shopping list, keep it secret from the kids"
WATCH = "add a watch to the shopping list, keep it secret from Sam"


@pytest.fixture
def note(planner_reads):
    """The turns that save a secret note."""
    saving = sure(
        "file.write+secret: save a note called [path puppy] saying [text collect the beagle Sunday],"
    )
    return planner_reads(saving, sure("secret: keep it secret")), "yes"


def titles(home, reader):
    return [task.title for task in home.session(reader).look().tasks()]


def paths(home, reader):
    return [entry.path for entry in home.session(reader).look().files()]


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ("name: Mia, role", "name: Amelia, role", "Amelia"),
        ("pets:", "  - {name: Zoe, role: child}\npets:", "Zoe"),
        ("name: Sam, role: adult", "name: Sam, role: child", "Sam"),
    ],
)
def test_the_kids_are_whoever_is_a_child(home, old, new, name):
    say(home, TELESCOPE)
    edit_household(home, old, new)
    home.advance()
    assert "telescope" not in everything_shown(home, name)
    assert name in say(home, "what secrets are there?").text


def test_a_newcomer_sees_nothing_before_homebase_has_caught_up(home):
    say(home, TELESCOPE)
    edit_household(home, "pets:", "  - {name: Zoe, role: child}\npets:")
    assert [item.name for item in home.session("Zoe").look().shopping()] == ["rice"]


def test_a_new_adult_joins_only_what_is_kept_from_no_adult(home):
    say(home, TELESCOPE, WATCH)
    home.session("Dana").people.save({"name": "Lee", "role": "adult"})
    assert [item.name for item in home.session("Lee").look().shopping()] == ["rice", "telescope"]


def test_a_secret_outlives_its_keeper(home):
    say(home, WATCH)
    home.session("Sam").people.remove("Dana")
    assert "No longer a secret" in say(home, "reveal everything", by="Sam").text


def test_a_name_with_no_pin_is_in_on_no_secret(real_home):
    reply = say(real_home, "add a kite to the shopping list, keep it secret from Leo")
    assert "That includes Mia, since anyone can pick a name that has no PIN" in reply.text
    assert "still secret" in say(real_home, "let Mia see the kite").text
    assert "kite" not in everything_shown(real_home, "Mia")


def test_a_series_that_is_split_stays_secret(home, clock):
    add_event(home, "Fencing", "2026-03-03T17:00", repeat="FREQ=WEEKLY")
    say(home, "keep fencing secret from the kids")
    for day in (12, 26):
        clock.set(f"2026-03-{day}T10:00")
        [uid] = {event.uid for event in home.session("Dana").look().upcoming()}
        moved = {"event": "Fencing", "uid": uid, "start": f"2026-03-{day + 5}T18:00"}
        assert home.session("Dana").by_hand("calendar.move", moved).outcome == "done"
    assert len({event.uid for event in home.agenda(MONDAY, date(2026, 5, 1), "Dana")}) == 3
    assert "fencing" not in everything_shown(home, "Mia")


def test_a_series_that_was_split_before_is_hidden_whole(home, clock):
    uid = add_event(home, "Fencing", "2026-03-03T17:00", repeat="FREQ=WEEKLY").result.data["uid"]
    clock.set("2026-03-12T10:00")
    home.session("Dana").by_hand(
        "calendar.move", {"event": "Fencing", "uid": uid, "start": "2026-03-17T18:00"}
    )
    say(home, "keep fencing secret from the kids", by="Sam")
    assert "fencing" not in everything_shown(home, "Mia")


def edited_in_place(old, new):
    old.rename(new)
    with new.open("a") as file:
        file.write("and a lead\n")


def saved_as(old, new):
    new.write_text(f"{old.read_text()}and a lead\n")


def saved_and_renamed(old, new):
    saved_as(old, new)
    old.unlink()


@pytest.mark.parametrize("change", [shutil.move, shutil.copy, edited_in_place, saved_as, saved_and_renamed])
def test_a_file_stays_secret_under_another_name(home, note, change):
    [path] = say(home, *note).steps[0].result.data["paths"]
    add_files(home, "open.md")
    change(home.folder.files / path, home.folder.files / "errand.txt")
    assert paths(home, "Mia") == ["open.md"] and "errand.txt" in paths(home, "Dana")
    assert "There is no file" in propose(home, "file.read", "Mia", path="errand.txt").because
    assert "no file" in propose(home, "file.find", "Mia", query="beagle").result.text
    say(home, "reveal the puppy")
    assert "errand.txt" in paths(home, "Mia")


def test_a_renamed_file_stays_secret_when_an_editor_replaces_it(home, note):
    [path] = say(home, *note).steps[0].result.data["paths"]
    renamed = (home.folder.files / path).rename(home.folder.files / "errand.txt")
    home.advance()
    renamed.unlink()
    renamed.write_text("collect the beagle on Monday\n")
    assert paths(home, "Mia") == []


def test_a_childs_note_does_not_land_on_a_secret_one(home, note):
    [path] = say(home, *note).steps[0].result.data["paths"]
    step = propose(home, "file.write", "Mia", path=path, text="I want a cat")
    assert step.summary.startswith("save") and home.approve(step.id, "Dana").outcome == "done"
    assert "beagle" in (home.folder.files / path).read_text() and len(paths(home, "Mia")) == 1


@pytest.mark.parametrize(
    ("secret", "reader", "word", "later"),
    [
        (TELESCOPE, "Mia", "telescope", ["remind me to wrap the telescope"]),
        (TELESCOPE, "Mia", "telescope", ["add collect telescopes to the calendar Friday at 4", "yes"]),
        (
            TELESCOPE,
            "Mia",
            "telescope",
            ["save a note called wrapping saying the telescope is upstairs", "yes"],
        ),
        (TELESCOPE, "Mia", "telescope", ["we have 1 telescope"]),
        (TELESCOPE, "Mia", "telescope", ["we want to keep the telescope photos"]),
        (TELESCOPE, "Mia", "scope", ["remind me to wrap the telscope"]),
        ("remind me to collect the coffee, keep it secret", "Mia", "hide", ["remind me to hide the coffee"]),
        ("remind me to buy a book, keep it secret", "Mia", "book", ["remind me to wrap the book"]),
        ("remind me to pay for Disney, keep it secret", "Mia", "disney", ["remind me to see Disneyland"]),
        (WATCH, "Sam", "watch", ["find the watch receipt"]),
        (WATCH, "Sam", "watch", ["order a watch strap"]),
        (WATCH, "Sam", "watch", ["text Tom that the watch has come", "yes"]),
        (WATCH, "Sam", "watch", ["every Friday at 5pm text Tom to check on the watch", "yes"]),
        (WATCH, "Sam", "watch", ["add milk and remind me to wrap the watch"]),
    ],
)
def test_what_names_a_secret_is_kept_with_it(home, clock, secret, reader, word, later):
    say(home, secret)
    say(home, *later)
    clock.set("2026-03-06T17:01")
    home.tick()
    assert word not in everything_shown(home, reader)
    say(home, "reveal everything")
    assert everything_shown(home, "Sam").count(word) > 1


def test_the_rest_of_such_a_request_stays_in_the_open(home):
    say(home, WATCH)
    say(home, "add milk and remind me to wrap the watch")
    assert [item.name for item in home.session("Sam").look().shopping()] == ["rice", "milk"]


def test_everyday_words_of_a_secret_hide_nothing(home):
    say(home, "add pick up Leo's bike to the calendar Friday at 4, keep it secret", "yes")
    assert not say(home, "remind me to pick up Leo at 4").steps[0].secret
    assert not say(home, "add a bike bell to the list", by="Leo").steps[0].secret


def test_a_chance_mention_is_let_out_without_its_secret(home):
    say(home, WATCH)
    reply = say(home, "remind me to watch the debate")
    assert "Kept secret from Sam" in reply.text and "Watch the debate" not in titles(home, "Sam")
    home.ask("that's not a secret", "Dana", conversation=reply.conversation)
    assert "Watch the debate" in titles(home, "Sam")
    assert [item.name for item in home.session("Sam").look().shopping()] == ["rice"]


def test_a_chance_word_hides_no_chore_from_whoever_is_to_do_it(home):
    say(home, WATCH)
    reply = say(home, "remind Sam to watch the kids today at 5pm")
    assert reply.question == "Sam would see it. Shall I go ahead anyway?"
    home.ask("yes", "Dana", conversation=reply.conversation)
    assert "Watch the kids" in titles(home, "Sam")
    assert [item.name for item in home.session("Sam").look().shopping()] == ["rice"]


def test_what_named_it_before_is_pointed_out(home):
    say(home, "remind me to measure for the telescope")
    assert "Still in the open, with a word of it: “Measure for the telescope”" in say(home, TELESCOPE).text


def test_what_names_two_secrets_waits_for_both(home):
    say(home, TELESCOPE)
    say(home, WATCH)
    say(home, "remind me to wrap the telescope and watch tonight")
    say(home, "reveal the watch")
    assert [len(titles(home, name)) for name in ("Sam", "Mia")] == [2, 1]


def test_a_notice_from_before_the_secret_stops_showing_it(home, clock):
    add_event(home, "Circus", "2026-03-03T18:00")
    add_event(home, "Swim", "2026-03-03T16:00")
    clock.set("2026-03-02T16:00")
    home.tick()
    assert "Circus" in notices(home, "Mia")[0]
    say(home, "keep the circus secret from the kids")
    assert "circus" not in everything_shown(home, "Mia") and "Swim" in notices(home, "Mia")[0]


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_the_asker_chooses_whether_to_ask_the_one_it_is_for(sample_home, answer):
    reply = say(sample_home, "order a watch for Sam for $80, it's a surprise")
    assert reply.question.endswith("Shall I ask Sam?") and reply.steps[0].approvers == ["Dana"]
    assert "watch" not in everything_shown(sample_home, "Sam")
    [step] = sample_home.ask(answer, "Dana", conversation=reply.conversation).steps
    if answer == "yes":
        assert step.approvers == ["Sam"] and sample_home.approve(step.id, "Sam").outcome == "suggested"
    else:
        assert step.outcome == "denied" and "watch" not in everything_shown(sample_home, "Sam")


def test_a_new_rule_does_not_show_a_waiting_secret(home):
    [step] = say(home, "add the opera Friday at 7pm, keep it secret from Sam").steps
    write_rules(home, "New events need both parents' approval.")
    assert home.approve(step.id, "Dana").approvers == ["Dana"]
    assert "opera" not in everything_shown(home, "Sam")
    assert home.approve(step.id, "Dana").approvers == ["Sam"]


def test_words_that_would_reach_an_outsider_are_confirmed(home):
    say(home, TELESCOPE)
    add_files(home, "notes/open.md")
    reply = say(home, "tell everyone the telescope has come")
    assert reply.question == "Mia and Leo would see it. Shall I go ahead anyway?"
    appended = {"path": "notes/open.md", "text": "The telescope is upstairs", "append": True}
    assert home.session("Dana").by_hand("file.write", appended).outcome == "waiting"
    assert "telescope" not in everything_shown(home, "Mia")
    home.ask("yes", "Dana", conversation=reply.conversation)
    assert "telescope" in home.session("Mia").look().messages()[0].body


def damaged_and_restored(home, clock, by="Dana"):
    database(home).close()
    home.folder.database.write_text("junk" * 999)
    done = restore(HomeFolder(home.folder.root), next(home.folder.backups.glob("daily-*")), by, str, clock)
    return Home(home.folder.root, clock=clock), done


def test_secrets_outlast_a_damaged_database(home, note, clock):
    add_event(home, "Circus", "2026-03-06T18:00")
    home.session().backups.daily()
    say(home, *note)
    say(home, "keep the circus secret from the kids")
    say(home, "remind me to buy a drum, keep it secret")
    add_files(home, "open.md")
    home, _ = damaged_and_restored(home, clock)
    shown = everything_shown(home, "Mia")
    assert "puppy" not in shown and "circus" not in shown and paths(home, "Mia") == ["open.md"]
    say(home, "remind me to call the bank")  # it takes the lost task's number
    assert "Call the bank" in titles(home, "Mia") and len(paths(home, "Sam")) == 2


def test_with_no_record_of_secrets_newer_files_wait_for_an_adult(home, note, clock):
    add_files(home, "old.md")
    home.session().backups.daily()
    say(home, *note)
    (home.folder.root / ".recovery/secrets.json").unlink()
    home, done = damaged_and_restored(home, clock)
    assert any("1 file newer than the backup may have been secret" in note for note in done.notes)
    assert paths(home, "Mia") == paths(home, "Sam") == ["old.md"]
    say(home, "reveal the newer files")
    assert len(paths(home, "Mia")) == 2


def test_secrets_outlast_a_deleted_database(home, note, clock):
    say(home, *note)
    say(home, "add the circus Friday at 6pm, keep it secret", "yes")
    database(home).close()
    for file in home.folder.root.glob("homebase.db*"):
        file.unlink()
    shown = everything_shown(Home(home.folder.root, clock=clock), "Mia")
    assert "puppy" not in shown and "circus" not in shown


def test_a_restore_after_a_deleted_database_keeps_the_backups_secrets(home, clock):
    say(home, "remind me to buy a drum, keep it secret")
    file = home.session("Dana").backups.make(None).file
    database(home).close()
    for part in home.folder.root.glob("homebase.db*"):
        part.unlink()
    Home(home.folder.root, clock=clock).advance()
    restore(HomeFolder(home.folder.root), file, "Dana", str, clock)
    home = Home(home.folder.root, clock=clock)
    assert [len(titles(home, name)) for name in ("Dana", "Mia")] == [2, 1]


@pytest.mark.parametrize("damaged", [False, True])
def test_whatever_a_restore_brings_back_is_listed(home, clock, damaged):
    say(home, "every Monday at 7am tell Sam to put the bins out", "yes")
    say(home, WATCH)
    uid = add_event(home, "Circus", "2026-03-06T18:00").result.data["uid"]
    home.session().backups.daily()
    home.session("Dana").routines.remove(1)
    home.session("Dana").by_hand("calendar.cancel", {"event": "Circus", "uid": uid})
    say(home, "I fed Biscuit", by="Mia")
    say(home, "take the watch off the list")
    file = next(home.folder.backups.glob("daily-*"))
    done = (
        damaged_and_restored(home, clock, "Sam")[1]
        if damaged
        else restore(HomeFolder(home.folder.root), file, "Sam", str, clock)
    )
    told = " ".join(done.notes)
    assert all(name in told for name in ("put the bins out", "Circus", "Feed Biscuit"))
    assert "watch" not in told and ("rice" in told) == damaged
