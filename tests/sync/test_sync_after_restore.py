"""Restoring a backup takes nothing from the shared calendar."""
# ruff: noqa: F401, F811 (fixtures are imported)

import pytest
from sync_samples import add, agenda, cancel, event, ics, move, secrets, server, shared

from homebase.household.folder import HomeFolder
from homebase.services.backups.restore import restore


@pytest.mark.parametrize("synced_first", [True, False])
def test_the_server_keeps_what_was_added_and_moved_since(home, server, shared, clock, tmp_path, synced_first):
    add(home, "Vet")
    if synced_first:
        shared.sync()
    file = home.session("Dana").backups.make(tmp_path / "saved.zip").file
    move(home, "Vet", "03-05T16:00")
    add(home, "Piano", "03-07T10:00")
    server.put("swim.ics", ics(event("Swim", "0306T17")))
    shared.sync()
    since, writes = server.agenda(), len(server.writes)

    restore(HomeFolder(home.folder.root), file, "Dana", str, clock)
    assert agenda(home) == [("03-05 15:00", "Vet")]
    shared.sync()
    assert server.agenda() == since and len(server.writes) == writes
    # With no memory of an agreement, the two versions of the vet are for an adult to choose between.
    vet = ("03-05 16:00" if synced_first else "03-05 15:00", "Vet")
    assert agenda(home) == [vet, ("03-06 17:00", "Swim"), ("03-07 10:00", "Piano")]


def test_a_cancelled_event_does_not_return_to_the_server(home, server, shared, clock, tmp_path):
    add(home, "Vet")
    shared.sync()
    file = home.session("Dana").backups.make(tmp_path / "saved.zip").file
    cancel(home, "Vet")
    shared.sync()
    restore(HomeFolder(home.folder.root), file, "Dana", str, clock)
    shared.sync()
    assert agenda(home) == server.agenda() == []
