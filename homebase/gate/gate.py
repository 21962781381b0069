"""The gate's parts, assembled for one home."""

from homebase.gate.audit import Audit
from homebase.gate.backups import Backups
from homebase.gate.clock import Clock
from homebase.gate.clock_watch import ClockWatch
from homebase.gate.connections import Connections
from homebase.gate.grants import Grants
from homebase.gate.identity.assistants import Assistants
from homebase.gate.identity.people import People
from homebase.gate.identity.pins import Pins
from homebase.gate.lookup import Lookup
from homebase.gate.memories import Memories
from homebase.gate.phones import Phones
from homebase.gate.post import Post
from homebase.gate.premises import Premises
from homebase.gate.queue.approvals import Approvals
from homebase.gate.queue.intake import Intake
from homebase.gate.queue.runner import Runner
from homebase.gate.rules.house_rules import HouseRules
from homebase.gate.rules.upgrade_notice import tell_of_new_readings
from homebase.gate.secrets import Secrets
from homebase.gate.sync.calendar_sync import CalendarSync
from homebase.gate.trust import Ladder
from homebase.gate.way_out import WayOut
from homebase.household.folder import HomeFolder


class Gate:
    def __init__(self, folder: HomeFolder, clock: Clock) -> None:
        self.premises = premises = Premises(folder, clock)
        self.steps = premises.store.steps
        self.intake = Intake(premises)
        self.approvals = Approvals(premises)
        self.assistants = Assistants(premises)
        self.audit = Audit(premises)
        self.ladder = Ladder(premises)
        self.grants = Grants(premises)
        self.rules = HouseRules(premises)
        self.people = People(premises)
        self.pins = Pins(premises)
        self.memories = Memories(premises)
        self.secrets = Secrets(premises)
        self.connections = Connections(premises)
        self.calendar_sync = CalendarSync(premises)
        self.post = Post(premises)
        self.phones = Phones(premises)
        self.backups = Backups(premises)
        self.way_out = WayOut(premises)

    def look(self, person: str | None) -> Lookup:
        return Lookup(self.premises, person)

    def advance(self, *, quickly: bool = False) -> None:
        """Expire, deliver and run whatever is due. `quickly` leaves mail and other slow steps for later."""
        ClockWatch(self.premises).check()
        self.people.follow_file()
        self.pins.tell_of_open_names()
        self.secrets.follow_home()
        Runner(self.premises).advance(quickly=quickly)
        self.calendar_sync.log_what_was_cut_off()
        tell_of_new_readings(self.premises)
