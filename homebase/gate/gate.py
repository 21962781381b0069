"""The gate's parts, assembled for one home."""

from homebase.gate.assessing.assessor import Assessor
from homebase.gate.audit import Audit
from homebase.gate.backups import Backups
from homebase.gate.clock import Clock
from homebase.gate.clock_watch import ClockWatch
from homebase.gate.connections import Connections
from homebase.gate.context import HomeContext
from homebase.gate.grants import Grants
from homebase.gate.identity.assistants import Assistants
from homebase.gate.identity.people import People
from homebase.gate.identity.pins import Pins
from homebase.gate.memories import Memories
from homebase.gate.phones import Phones
from homebase.gate.post import Post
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
from homebase.visibility.lookup import Lookup


class Gate:
    def __init__(self, folder: HomeFolder, clock: Clock) -> None:
        self.context = context = HomeContext(folder, clock)
        self.steps = context.store.steps
        self.intake = Intake(context)
        self.approvals = Approvals(context)
        self.assistants = Assistants(context)
        self.audit = Audit(context)
        self.ladder = Ladder(context)
        self.grants = Grants(context)
        self.rules = HouseRules(context)
        self.people = People(context)
        self.pins = Pins(context)
        self.memories = Memories(context)
        self.secrets = Secrets(context)
        self.connections = Connections(context)
        self.calendar_sync = CalendarSync(context)
        self.post = Post(context)
        self.phones = Phones(context)
        self.backups = Backups(context)
        self.way_out = WayOut(context)

    def look(self, person: str | None) -> Lookup:
        assessor = Assessor(self.context)
        return Lookup(assessor.view(person), lambda action: assessor.check(action, {}, person))

    def advance(self, *, quickly: bool = False) -> None:
        """Expire, deliver and run whatever is due. `quickly` leaves mail and other slow steps for later."""
        ClockWatch(self.context).check()
        self.people.follow_file()
        self.pins.tell_of_open_names()
        self.secrets.follow_home()
        Runner(self.context).advance(quickly=quickly)
        self.calendar_sync.log_what_was_cut_off()
        tell_of_new_readings(self.context)
