"""State and the audit log, in SQLite."""

from homebase.household.folder import HomeFolder
from homebase.store.conversations import Conversations
from homebase.store.database import Database
from homebase.store.lists import Orders, Pantry, Tasks
from homebase.store.log import AuditLog
from homebase.store.mail import Mail
from homebase.store.pushes import Pushes
from homebase.store.queue import StepQueue
from homebase.store.routines import News, RoutineRecords, Runs
from homebase.store.secrets import Secrets
from homebase.store.shopping import Shopping
from homebase.store.signatures import Signatures
from homebase.store.trust import GrantRecords, MemoryRecords, TrustRecords


class Store:
    def __init__(self, folder: HomeFolder) -> None:
        self.db = db = Database(folder)
        self.log = AuditLog(db)
        self.steps = StepQueue(db)
        self.conversations = Conversations(db)
        self.mail = Mail(db)
        self.pushes = Pushes(db)
        self.pantry = Pantry(db)
        self.shopping = Shopping(db)
        self.tasks = Tasks(db)
        self.orders = Orders(db)
        self.signatures = Signatures(db)
        self.trust = TrustRecords(db)
        self.grants = GrantRecords(db)
        self.memories = MemoryRecords(db)
        self.routines = RoutineRecords(db)
        self.runs = Runs(db)
        self.news = News(db)
        self.secrets = Secrets(db)
