"""The family and its contacts: the actions and their arguments."""

from homebase.declarations import Args, Line, Money, Planned, Tier, When


class FindContact(Args):
    name: Line


class AskPermission(Args):
    what: Line
    start: When | None = None
    amount: Money | None = None


PLANNED = (
    Planned("contact.find", FindContact, Tier.DO, "look up a contact's details", "name", reads=True),
    Planned("permission.ask", AskPermission, Tier.ASK, "ask a parent for permission", "what when amount"),
)
