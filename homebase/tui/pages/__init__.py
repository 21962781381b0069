"""The app's screens. This list gives each its place in the navigation, its number key and its command."""

from homebase.tui.pages.approvals import ApprovalsPage
from homebase.tui.pages.audit import AuditPage
from homebase.tui.pages.calendar import CalendarPage
from homebase.tui.pages.conversation import ConversationPage
from homebase.tui.pages.evals import EvalsPage
from homebase.tui.pages.ladder import LadderPage
from homebase.tui.pages.lists import ListsPage
from homebase.tui.pages.messages import MessagesPage
from homebase.tui.pages.page import Page
from homebase.tui.pages.people import PeoplePage
from homebase.tui.pages.routines import RoutinesPage
from homebase.tui.pages.rules import RulesPage

PAGES: list[type[Page]] = [
    ConversationPage,
    ApprovalsPage,
    CalendarPage,
    MessagesPage,
    ListsPage,
    PeoplePage,
    LadderPage,
    RulesPage,
    AuditPage,
    RoutinesPage,
    EvalsPage,
]
