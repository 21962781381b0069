"""A button from before a restore approves nothing after it."""

from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore
from tests.helpers import THURSDAY, propose


def test_an_old_button_answers_neither_its_own_request_nor_a_new_one(home, ntfy, clock, tmp_path):
    def exchange():
        clock.skip(minutes=1)
        return home.session().phones.exchange()

    def ask():
        return propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-05T15:00")

    dana, old = ntfy.connect(home, "Dana"), ask()
    exchange()
    restore(
        HomeFolder(home.folder.root), home.session("Dana").backups.make(tmp_path).file, "Dana", str, clock
    )
    new = ask()
    dana.tap("Approve")
    assert exchange() == [] and home.agenda(THURSDAY) == []
    assert (home._gate.steps.get(old.id).outcome, home._gate.steps.get(new.id).outcome) == (
        "uncertain",
        "waiting",
    )
    dana.tap("Approve")  # the new request's own button
    assert [step.id for step in exchange()] == [new.id]


def test_a_phone_that_was_replaced_stays_cut_off(home, ntfy, clock, tmp_path):
    ntfy.connect(home, "Dana")
    file, lost = (
        home.session("Dana").backups.make(tmp_path).file,
        home.session().connections.get("phone", "Dana"),
    )
    new = ntfy.connect(home, "Dana")
    restore(HomeFolder(home.folder.root), file, "Dana", str, clock)
    assert home.session().connections.get("phone", "Dana").settings["salt"] != lost.settings["salt"]
    step = propose(home, "calendar.add", "Mia", title="Sleepover", start="2026-03-05T15:00")
    home.session().phones.exchange()
    new.tap("Approve")
    clock.skip(minutes=1)
    assert [answered.id for answered in home.session().phones.exchange()] == [step.id]
