"""Finding the house rule whose meaning a new contact would change, as one called Coffee Shop might."""

from homebase.common.text import stems
from homebase.gate.context import HomeContext
from homebase.gate.rules.in_force import compile_files
from homebase.household.model import Contact, Household


class RuleClashes:
    def __init__(self, context: HomeContext) -> None:
        signed = context.signed.signed_texts().values()
        texts = dict.fromkeys([*signed, *context.folder.policy_texts().values()])
        self._files = {f"{number}.md": text for number, text in enumerate(texts)}
        self._words = set(stems(" ".join(texts)))
        self._household, self._today = context.folder.household(), context.now().date()
        self._found: dict[tuple[tuple[str, ...], ...], str | None] = {}

    def rule_changed_by(self, contact: Contact) -> str | None:
        """A rule that would be read differently with this contact in the home."""
        # Compiling is slow, so names that differ only in words which no rule uses share an answer.
        key = tuple(
            tuple(word if word in self._words else "" for word in stems(label))
            for label in (contact.name, *contact.aliases)
        )
        if not any(map(any, key)):
            return None
        if key not in self._found:
            larger = self._household.model_copy(update={"contacts": (*self._household.contacts, contact)})
            before, after = self._readings(self._household), self._readings(larger)
            self._found[key] = next((text for text in before if after.get(text) != before[text]), None)
        return self._found[key]

    def _readings(self, household: Household) -> dict[str, str]:
        rules = compile_files(self._files, household, self._today, signed=True).rules
        return {rule.text: rule.reading for rule in rules if rule.understood}
