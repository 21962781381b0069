"""The people and the house rules that are in force, which may trail what the files say.

A real home follows the last signed version of each. A demo home follows the files as they are saved,
except that a rules file with a sentence that is not understood keeps its last good version.
"""

from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from homebase.authority.facts import Facts, Findings
from homebase.household.folder import HomeFolder
from homebase.household.model import Household
from homebase.store import Store
from homebase.store.signatures import Signature

if TYPE_CHECKING:
    from homebase.authority.rules import RuleBook


def roster(household: Household) -> dict[str, Any]:
    """The part of the household that takes a signature to change."""
    return household.model_dump(mode="json", include={"people", "contacts"}, exclude_defaults=True)


def compile_files(files: dict[str, str], household: Household, today: date) -> "RuleBook":
    return _compile(tuple(files.items()), household.model_dump_json(), today)


@lru_cache(maxsize=64)
def _compile(files: tuple[tuple[str, str], ...], household: str, today: date) -> "RuleBook":
    from homebase.authority.rules import compile_rules  # a home with no rules never loads Cedar

    return compile_rules(dict(files), Household.model_validate_json(household), today=today)


@dataclass(frozen=True)
class Law:
    """The rules in force."""

    books: tuple["RuleBook", ...] = ()

    def evaluate(self, facts: Facts) -> Findings:
        found = [book.evaluate(facts) for book in self.books]
        return Findings(
            prohibitions=tuple(text for each in found for text in each.prohibitions),
            requirements=tuple(need for each in found for need in each.requirements),
            allowances=tuple(text for each in found for text in each.allowances),
            missing=tuple(gap for each in found for gap in each.missing),
        )


class Charter:
    def __init__(self, folder: HomeFolder, store: Store) -> None:
        self._folder, self._store = folder, store
        self.demo = store.db.get("demo") == "true"
        self._law: tuple[tuple[Signature, Household], Law] | None = None

    def household(self) -> Household:
        written = self._folder.household()
        signed = None if self.demo else self._store.signatures.latest("people")
        if signed is None or signed.content == roster(written):
            return written
        return Household.model_validate(written.model_dump(exclude={"people", "contacts"}) | signed.content)

    def signed_files(self) -> dict[str, dict[str, Any]]:
        """Each rules file in force: its `text`, and the `day` and `household` it was written for."""
        signature = self._store.signatures.latest("rules")
        return signature.content if signature else {}

    def versions(self, texts: dict[str, str], now: datetime) -> dict[str, dict[str, Any]]:
        """`texts` as they would be signed. An unchanged file keeps its day, so "this week" stays put."""
        signed, household = self.signed_files(), self.household().model_dump(mode="json")
        return {
            name: signed[name]
            if name in signed and signed[name]["text"] == text
            else {"text": text, "day": now.date().isoformat(), "household": household}
            for name, text in texts.items()
        }

    def law(self, now: datetime) -> Law:
        if self.demo:
            self._follow_files(now)
        signature, household, known = self._store.signatures.latest("rules"), self.household(), self._law
        if signature is None:
            return Law()
        # Not by its id alone, which comes round again after a restore.
        if known is None or known[0] != (signature, household):
            known = self._law = ((signature, household), law_of(signature.content, household))
        return known[1]

    def _follow_files(self, now: datetime) -> None:
        signed, texts = self.signed_files(), self._folder.policy_texts()
        if texts == {name: version["text"] for name, version in signed.items()}:
            return
        adopted, household = {}, self.household()
        for name, version in self.versions(texts, now).items():
            if compile_files(
                {name: version["text"]}, household, date.fromisoformat(version["day"])
            ).understood:
                adopted[name] = version
            elif name in signed:
                adopted[name] = signed[name]
        if adopted != signed:
            self._store.signatures.add("rules", adopted, None, now)


def law_of(files: dict[str, dict[str, Any]], household: Household) -> Law:
    books = []
    for name, version in files.items():
        day = date.fromisoformat(version["day"])
        book = compile_files({name: version["text"]}, household, day)
        books.append(book)
        # A rule that names someone who has left must go on holding, so it is read as it was signed.
        if stale := "\n\n".join(f"- {rule.text}" for rule in book.rules if not rule.understood):
            books.append(compile_files({name: stale}, Household.model_validate(version["household"]), day))
    return Law(tuple(books))
