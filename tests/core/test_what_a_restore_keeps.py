"""A restore brings back no authority that was taken away, and lets no secret out."""

from homebase import Home
from homebase.authority.ladder import Scope
from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from tests.hardship import database
from tests.helpers import add_event, everything_shown, propose, state, write_rules
from tests.scripted_planner import sure


def put_back(home, file, clock):
    return restore(HomeFolder(home.folder.root), file, "Dana", str, clock)


def test_trust_that_was_taken_back_stays_taken(home, clock):
    for name in ("Priya", "Tom"):
        for number in range(3):
            step = propose(home, "message.send", "Sam", to=[name], body=f"Note {number}")
            home.approve(step.id, "Dana", trust=True)
    file = home.session("Dana").backups.make(None).file
    home.session("Dana").ladder.reset(Scope("message.send", "Sam", "Priya"))
    home.session("Dana").ladder.demote(Scope("task.add"))
    put_back(home, file, clock)
    verdicts = [home.check("message.send", "Sam", {"to": [name]}).verdict for name in ("Priya", "Tom")]
    assert verdicts == ["ask", "do"] and home.check("task.add", "Sam").verdict == "ask"


def test_secrets_made_since_stay_secret(home, clock, planner_reads):
    add_event(home, "Pick up the bike", "2026-03-06T16:00:00-06:00")
    home.session().backups.daily()
    home.ask("hide the bike from Leo", "Dana")
    saving = sure("file.write+secret: save a note called [path puppy] saying [text collect her Sunday],")
    reply = home.ask(planner_reads(saving, sure("secret: keep it secret")), "Dana")
    home.ask("yes", "Dana", conversation=reply.conversation)
    put_back(home, next(home.folder.backups.glob("daily-*")), clock)
    for word in ("bike", "puppy"):
        assert word in everything_shown(home, "Dana") and word not in everything_shown(home, "Leo")


def test_services_stay_as_they_are_now(home, clock):
    home.session("Dana").connections.put("mail", "", {"host": "old"}, None)
    file = home.session("Dana").backups.make(None).file
    home.session("Dana").connections.put("mail", "", {"host": "new"}, None)
    home.session("Dana").people.save({"name": "Lee", "role": "adult"})
    for name in ("Lee", "Sam"):
        home.session("Dana").connections.put("phone", name, {"salt": name}, None)
    put_back(home, file, clock)
    assert [(one.kind, one.name) for one in home.session().connections.every()] == [
        ("mail", ""),
        ("phone", "Sam"),
    ]
    assert home.session().connections.get("mail").settings == {"host": "new"}


def test_with_only_the_file_to_go_by_phones_are_cut_off(home, clock, tmp_path):
    home.session("Dana").connections.put("mail", "", {"host": "old"}, None)
    home.session("Dana").connections.put("phone", "Sam", {"salt": "a"}, None)
    done = restore(
        HomeFolder(tmp_path / "new"), home.session("Dana").backups.make(None).file, "Dana", str, clock
    )
    assert [one.kind for one in Home(tmp_path / "new").session().connections.every()] == ["mail"]
    assert done.notes == ["Run `homebase connect phone` again for Sam."]


def test_signatures_that_go_back_are_named(home, clock):
    file = home.session("Dana").backups.make(None).file
    assert put_back(home, file, clock).notes == []
    home.session("Dana").people.remove("Leo")
    home.session("Dana").people.save({"name": "Lee", "role": "adult"})
    write_rules(home, "Only adults can message Tom.")
    assert put_back(home, file, clock).notes == [
        "In the household again: Leo (child).",
        "No longer in the household: Lee (adult).",
        "The house rules went back too. Read them with `homebase rules`.",
    ]


def test_a_damaged_homes_journal_is_not_played_against_the_restored_one(home, clock, monkeypatch):
    home.session().backups.daily()
    with monkeypatch.context() as killed_after_its_commit:
        killed_after_its_commit.setattr("homebase.common.disk.journal.Changes.discard", lambda self: None)
        home.session("Dana").by_hand("file.write", {"path": "note.md", "text": "Keep me"})
    database(home).close()
    home.folder.database.write_text("junk" * 999)
    put_back(home, next(home.folder.backups.glob("daily-*")), clock)
    assert state(Home(home.folder.root, clock=clock))["files"] == {"note.md": "Keep me\n"}


def test_a_removed_note_comes_back_and_one_made_private_stays_so(home, clock):
    dana = home.session("Dana")
    for text in ("the key is in the shed", "the van needs tires"):
        dana.by_hand("note.save", {"text": text})
    file = dana.backups.make(None).file
    dana.by_hand("note.edit", {"id": 1, "private": True})
    dana.by_hand("note.remove", {"id": 2})
    assert "Notes that are back: the van needs tires." in str(put_back(home, file, clock))
    assert "shed" in everything_shown(home, "Dana") and "shed" not in everything_shown(home, "Leo")
    assert home.session("Leo").look().notes("tyres", 9)
