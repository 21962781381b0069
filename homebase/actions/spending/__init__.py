"""Money that a person has already spent: the actions and their arguments."""

from homebase.declarations import Args, Line, Money, Period, Planned, Tier


class AddSpending(Args):
    amount: Money
    what: Line


PLANNED = (
    Planned("spending.list", Period, Tier.DO, "add up what was spent", "what when", reads=True),
    Planned("spending.add", AddSpending, Tier.DO, "keep track of spending", "amount what when"),
)
