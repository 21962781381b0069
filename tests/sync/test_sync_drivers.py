"""Whose an event is and who drives, through a real CalDAV server."""

# ruff: noqa: F401, F811 (fixtures are imported)

from sync_samples import add, events, secrets, server, shared


def test_they_reach_phones_as_text_and_come_back_as_edited(home, server, shared):
    add(home, "Swim", whose=["Leo"], dropoff="Sam", pickup="Priya", notes="Towel")
    shared.sync()
    [(name, text)] = server.texts().items()
    assert "ATTENDEE" not in text and "Pick-up: Priya" in text.replace("\r\n ", "")
    server.put(name, text.replace("\r\n ", "").replace("Priya", "Ruth"))
    shared.sync()
    assert [(e.whose, e.dropoff, e.pickup, e.notes) for e in events(home)] == [
        (("Leo",), "Sam", "Ruth", "Towel")
    ]
