"""The app's screens. These lists give each its place in the navigation and its command."""

from homebase.tui.pages.approvals import ApprovalsPage
from homebase.tui.pages.audit import AuditPage
from homebase.tui.pages.calendar import CalendarPage
from homebase.tui.pages.conversation import ConversationPage
from homebase.tui.pages.evals import EvalsPage
from homebase.tui.pages.ladder import LadderPage
from homebase.tui.pages.lists import ListsPage
from homebase.tui.pages.meals import MealsPage
from homebase.tui.pages.messages import MessagesPage
from homebase.tui.pages.notes import NotesPage
from homebase.tui.pages.page import Page
from homebase.tui.pages.people import PeoplePage
from homebase.tui.pages.routines import RoutinesPage
from homebase.tui.pages.rules import RulesPage
from homebase.tui.pages.spending import SpendingPage

# Each has a tab and a number key.
DAILY: list[type[Page]] = [
    ConversationPage,
    ApprovalsPage,
    CalendarPage,
    MessagesPage,
    ListsPage,
    MealsPage,
    NotesPage,
]
# Mostly for the adults. They share the last tab.
MORE: list[type[Page]] = [
    SpendingPage,
    PeoplePage,
    RoutinesPage,
    RulesPage,
    LadderPage,
    AuditPage,
    EvalsPage,
]
PAGES = DAILY + MORE
