"""The dialog that offers a grant: one yes for several steps."""

from homebase.authority.grants import GrantCard
from homebase.common.text import capitalised
from homebase.session import Session
from homebase.tui.background import off_thread
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.question import LATER, Question
from homebase.tui.plain_text import Facts
from homebase.tui.status import Status


def terms(card: GrantCard) -> Facts:
    """Can, Cannot, Limits and Risk. A step is spelt out if its summary leaves something out."""
    can = [f"✓ {capitalised(text)}" for text in card.can]
    for index, step in enumerate(card.steps):
        can[index] += "".join(
            f"\n  {label}: {value}" for label, value in step.details if value not in step.summary
        )
    return (
        ("Can", "\n".join(can)),
        ("Cannot", "\n".join(f"✗ {capitalised(text)}" for text in card.cannot)),
        ("Limits", capitalised(card.limits)),
        ("Risk", card.risk),
    )


class GrantOffer(Question):
    def __init__(self, session: Session, card: GrantCard, status: Status) -> None:
        asker = "You" if card.grant.person == status.person else card.grant.person or "Someone"
        super().__init__(
            "One yes for all of this?",
            f"{asker} asked: “{card.grant.words}”",
            Choice("seal", "Yes, all of it", "y", "success"),
            Choice("decline", "One by one" if card.steps else "No, keep asking", "n"),
            LATER,
            facts=terms(card),
            safe="decline",
        )
        self._session, self._card = session, card

    async def recheck(self) -> None:
        offers = await off_thread(self._session.grants.offered)
        if not any((card.grant.id, card.can) == (self._card.grant.id, self._card.can) for card in offers):
            self.close(self.OVERTAKEN)
