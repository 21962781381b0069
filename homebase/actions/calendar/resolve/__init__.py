"""Resolving requests about the calendar."""

from homebase.actions.calendar.resolve.adding import add_event
from homebase.actions.calendar.resolve.changing import cancel_events, move_event
from homebase.actions.calendar.resolve.listing import list_events

__all__ = ["add_event", "cancel_events", "list_events", "move_event"]
