"""The calendar: the actions and their arguments."""

from pydantic import Field

from homebase.declarations import (  # isort: skip
    LOOKING, Action, Args, Domain, Effect, ErasableLine, ErasableProse, FormField, ImportFile, InRules, Line,
    Lines, Noun, Period, Prose, Repeat, Retitling, SingledOut, Tier, When,
)  # fmt: skip


class ListEvents(Period):
    query: Line | None = None
    who: Line | None = None


class AddEvent(Args):
    title: Line
    start: When
    end: When | None = None
    repeat: Repeat | None = None
    location: Line | None = None
    people: Lines = Field(default=[])
    whose: Lines = Field(default=[])
    dropoff: Line | None = None
    pickup: Line | None = None
    notes: Prose | None = None


class PickEvent(Args):
    """`event` is a title; `uid` and `occurrence` say which. With no `occurrence`, a whole series."""

    event: Line
    uid: str | None = None
    occurrence: str | None = None


class MoveEvent(PickEvent):
    """A new `end` alone lengthens or shortens it."""

    start: When | None = None
    end: When | None = None


class RenameEvent(PickEvent):
    new_title: Line


class EditEvent(PickEvent):
    """Each detail that is given replaces the old one, and an empty one erases it. `people` are added."""

    location: ErasableLine | None = None
    notes: ErasableProse | None = None
    whose: Lines | None = None
    dropoff: ErasableLine | None = None
    pickup: ErasableLine | None = None
    people: Lines = Field(default=[])
    uninvited: Lines = Field(default=[])


class FindFreeTime(Period):
    people: Lines = Field(default=[])
    minutes: int | None = Field(default=None, ge=1, le=24 * 60)
    hours: Line | None = Field(default=None, description="Of each day, like 18:00-22:00.")


class FindClashes(Period):
    people: Lines = Field(default=[])


# fmt: off
CALENDAR = Domain(
    "calendar", __name__, position=1,
    called="the calendar", spoken_of_as="event book schedule plan", private=False, thing="event",
    pointer="uid", records="event", checks=".checks:EventChecks",
    nouns=(
        Noun(
            "event", "event+, appointment+, calendar (event+|entry|entries|item+|appointment+), plans, appt+",
            changing="change, touch, avoid", reading="read, check, find",
            spares={"change": "add, cancel", "touch": "add", "avoid": "move, cancel, change"},
            singled_out=(SingledOut("called …", "events", "events called {}"),),
        ),
        Noun(
            "calendar",
            "[family|shared] calendar+, (the|our) [family] schedule, the family 's (calendar|schedule)",
        ),
    ),
)
LIST_EVENTS = Action(
    "calendar.list", CALENDAR, ListEvents, Tier.DO, "read the calendar", LOOKING,
    rules=InRules(said="see events"),
    tool=".agenda:ListCalendar", resolve=".resolve.listing:list_events", reads=True, sifts=True,
    slots="when query who",
)
FIND_FREE_TIME = Action(
    "calendar.free", CALENDAR, FindFreeTime, Tier.DO, "find a free time", LOOKING,
    tool=".free_time:ListFreeTimes", resolve=".resolve.listing:find_free_time", reads=True, sifts=True,
    slots="when who length",
)
FIND_CLASHES = Action(
    "calendar.clashes", CALENDAR, FindClashes, Tier.DO, "look for clashes", LOOKING,
    tool=".clashes:ListClashes", resolve=".resolve.listing:find_clashes", reads=True, sifts=True,
    slots="when who",
)
ADD_EVENT = Action(
    "calendar.add", CALENDAR, AddEvent, Tier.ASK, "add events", "A new event claims the family's time.",
    tool=".tools:AddOneEvent", resolve=".resolve.adding:add_event",
    slots="title when location who", needs="title when", also="whose driver dropoff pickup notes",
    schedule="own",
    rules=InRules("-, add, book", dated=True), effect=Effect("added"), same_when=("title", "start", "repeat"),
    news="{title} is on the calendar for {start}.",
    form=(
        FormField("title", "Event"),
        FormField("start", "When", "Friday at 3, every Tuesday 4-5pm…"),
        FormField("location", "Where"),
        FormField("people", "With", kind="people"),
        FormField("whose", "For", kind="people"),
        FormField("dropoff", "Drop-off", kind="person"),
        FormField("pickup", "Pick-up", kind="person"),
        FormField("notes"),
    ),
)
MOVE_EVENT = Action(
    "calendar.move", CALENDAR, MoveEvent, Tier.ASK, "move events", "People plan around the old time.",
    tool=".tools:MoveOneEvent", resolve=".resolve.changing:move_event",
    slots="event from when", needs="event when", also="end", schedule="own",
    rules=InRules("move, rebook", side_door_to="calendar.add", dated=True),
    same_when=("uid", "occurrence", "start", "end"), about=(), wordless=True,
    news="{event} has moved to {start}.",
    form=(FormField("start", "Move to", "at 4, Friday, an hour later…"),),
)
CANCEL_EVENT = Action(
    "calendar.cancel", CALENDAR, PickEvent, Tier.SUGGEST, "cancel events",
    "Cancelling lets someone down, and a lost slot may not come back.",
    tool=".tools:CancelEvent", resolve=".resolve.changing:cancel_events",
    slots="event from", needs="event/from", also="except", schedule="own",
    rules=InRules("cancel, delete, remove", dated=True), effect=Effect("removed"), same_when=(), about=(),
    why_not="calling something off should come from you",
    reported_as=r"cancel\w*|off|removed|deleted|dropped|scrapped|no|(not|isn'?t) (happening|on)", form=(),
)
RENAME_EVENT = Action(
    "calendar.rename", CALENDAR, RenameEvent, Tier.ASK, "rename events",
    "People and house rules know an event by its title.",
    tool=".tools:RenameOneEvent", resolve=".resolve.editing:rename_event",
    slots="event from new_title", needs="event new_title", schedule="own",
    retitles=Retitling(ADD_EVENT, MOVE_EVENT, CANCEL_EVENT), news="{event} is now called {new_title}.",
    rules=InRules("rename", broad=False, time="the time of the event"),
    same_when=("uid", "occurrence", "new_title"), about=(),
    form=(FormField("new_title"),),
)
EDIT_EVENT = Action(
    "calendar.edit", CALENDAR, EditEvent, Tier.ASK, "edit events",
    "People plan around where it is and who drives.",
    tool=".tools:EditOneEvent", resolve=".resolve.editing:edit_event",
    slots="event from location notes who whose driver dropoff pickup", needs="event", schedule="own",
    means="change an event's place, notes, guests, owner or driver",
    rules=InRules("change", dated=True, minor=True), about=(),
    form=(
        FormField("location", "Where", emptied=""),
        FormField("whose", "For", kind="people", emptied=()),
        FormField("dropoff", "Drop-off", kind="person", emptied=""),
        FormField("pickup", "Pick-up", kind="person", emptied=""),
        FormField("people", "Invite", kind="people"),
        FormField("uninvited", "Uninvite", kind="people"),
        FormField("notes", emptied=""),
    ),
)
IMPORT_EVENTS = Action(
    "calendar.import", CALENDAR, ImportFile, Tier.ASK, "import a calendar", "It can add many events at once.",
    tool=".importing:ImportEvents", by_hand=True,
    rules=InRules("import", broad=False, side_door_to="calendar.add"), same_when=(), about=(), wordless=True,
    form=(),
)
# fmt: on

ACTIONS = (
    LIST_EVENTS,
    FIND_FREE_TIME,
    FIND_CLASHES,
    ADD_EVENT,
    MOVE_EVENT,
    RENAME_EVENT,
    EDIT_EVENT,
    CANCEL_EVENT,
    IMPORT_EVENTS,
)
