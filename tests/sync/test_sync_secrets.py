"""A secret event stays off a real Radicale until it is revealed."""
# ruff: noqa: F401, F811 (fixtures are imported)

from sync_samples import add, agenda, event, ics, secrets, server, shared

from tests.helpers import everything_shown, say


def test_it_is_uploaded_only_once_it_is_revealed(home, server, shared):
    add(home, "Vet")
    say(home, "add the circus Friday at 6pm, keep it secret", "yes")
    shared.sync()
    assert server.agenda() == [("03-05 15:00", "Vet")] and not shared.due()
    say(home, "reveal the circus")
    assert shared.due()
    shared.sync()
    assert server.agenda() == agenda(home) and len(agenda(home)) == 2


def test_one_that_was_shared_is_taken_off_and_kept_here(home, server, shared):
    add(home, "Vet")
    add(home, "Circus", "03-06T18:00")
    shared.sync()
    say(home, "keep the circus secret from Sam")
    assert shared.due() and "Circus" not in str(shared.sync())
    shared.sync()
    assert server.agenda() == [("03-05 15:00", "Vet")] and len(agenda(home)) == 2
    assert "circus" not in everything_shown(home, "Sam")
    say(home, "reveal the circus")
    shared.sync()
    assert server.agenda() == agenda(home)


def test_a_last_change_from_a_phone_is_not_lost(home, server, shared):
    server.put("circus.ics", ics(event("circus", "0306T18")))
    shared.sync()
    server.put("circus.ics", ics(event("circus", "0306T19")))
    say(home, "keep the circus secret from the kids")
    shared.sync()
    assert (server.agenda(), agenda(home)) == ([], [("03-06 19:00", "circus")])


def test_one_with_invited_guests_is_not_cancelled_for_them(home, server, shared):
    guests = ("ORGANIZER:mailto:d@example.org", "ATTENDEE:mailto:tom@example.org")
    server.put("circus.ics", ics(event("circus", "0306T18", *guests)))
    shared.sync()
    assert "If it has invited guests" in say(home, "keep the circus secret from the kids").text
    assert "still on the server" in shared.sync().warnings[0] and len(server.agenda()) == 1
