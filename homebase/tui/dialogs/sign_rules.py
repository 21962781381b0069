"""The last look at the house rules before they are put in force."""

from typing import TYPE_CHECKING

from homebase.common.text import counted, listed
from homebase.tui.dialogs.dialog import Choice
from homebase.tui.dialogs.question import CANCEL, Question
from homebase.tui.plain_text import facts

if TYPE_CHECKING:
    from homebase.authority.rules import Rule, RuleBook


class SignRules(Question):
    def __init__(
        self, book: "RuleBook", in_force: list["Rule"], rehearsal: list[str], overtaken: list[str]
    ) -> None:
        """`overtaken` names the files that someone else saved after this person began to edit them."""
        before, after = ({rule.text for rule in rules} for rules in (in_force, book.rules))
        lost = f"{listed(overtaken)} changed while you were editing. Signing replaces that change."
        changes = (
            *(("New", f"“{rule.text}”\n{rule.reading}") for rule in book.rules if rule.text not in before),
            *(("Dropped", f"“{rule.text}”") for rule in in_force if rule.text not in after),
        )
        super().__init__(
            "Sign the house rules?",
            "\n".join(rehearsal),
            Choice("sign", "Sign", "y", "success"),
            CANCEL,
            facts=facts(
                ("Careful", lost if overtaken else None),
                *changes,
                *(("Warning", warning) for warning in book.warnings),
                ("Unchanged", counted(len(before & after), "rule") if before & after else None),
            ),
        )
