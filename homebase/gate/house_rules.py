"""Writing, checking, rehearsing and signing the house rules."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from homebase.authority.verdict import Decision
from homebase.catalogue import CATALOGUE
from homebase.common.disk.reading import too_large
from homebase.common.disk.writing import write_atomically
from homebase.common.errors import BadInput, HomebaseError
from homebase.common.limits import LARGEST_RULES_FILE, MOST_RULES_FILES
from homebase.common.text import counted, listed, one_line
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import ActsAsPerson, HomeContext
from homebase.gate.queue.runner import Runner
from homebase.gate.rules.in_force import RulesInForce, compile_files, rules_of

if TYPE_CHECKING:
    from homebase.authority.rules import Rule, RuleBook

MAIN_FILE = "policies/house-rules.md"
_REHEARSAL = timedelta(days=30)
_OWED = "rules_notice_owed"  # set by the migration, in a home that has rules in force


@dataclass(frozen=True)
class Signed:
    by: str
    at: datetime
    version: str


def version_of(texts: dict[str, str]) -> str:
    """A short name for one exact wording of the rules."""
    return hashlib.sha256(json.dumps(texts, sort_keys=True).encode()).hexdigest()[:8]


class HouseRules(ActsAsPerson):
    def texts(self) -> dict[str, str]:
        """The files as they are saved, in force or not."""
        return self._context.folder.policy_texts()

    def unread(self) -> list[str]:
        """A sentence about each file that looks meant for rules, and is not read."""
        return [
            f"{one_line(name)} is not read as rules. Save it as plain text with a name that ends in .md, "
            "or move it out."
            for name in self._context.folder.misnamed_policies()
        ]

    def check(self, texts: dict[str, str] | None = None) -> "RuleBook":
        """How Homebase reads `texts`, or the saved files."""
        self._rules()
        texts = self.texts() if texts is None else texts
        book = compile_files(texts, self._context.household, self._context.now().date())
        if book.understood or not self._has_signed(rule.text for rule in book.rules if not rule.understood):
            return book
        held = {rule.text: rule.reading for rule in self.in_force()}
        rules = (
            replace(rule, reading=f"{rule.reading} Meanwhile it holds as it was signed: {held[rule.text]}")
            if not rule.understood and rule.text in held
            else rule
            for rule in book.rules
        )
        return replace(book, rules=tuple(rules))

    def _has_signed(self, sentences: Iterable[str]) -> bool:
        """Whether any is in the signed files. Unlike `in_force`, this does not compile them."""
        from homebase.authority.rules.markdown import entries

        signed = (
            entry.text for text in self._context.signed.signed_texts().values() for entry in entries(text)
        )
        return not set(signed).isdisjoint(sentences)

    def misread(self) -> list["Rule"]:
        """The saved sentences that are not understood."""
        return [rule for rule in self.check().rules if not rule.understood] if self.texts() else []

    def shared_by_open_names(self, texts: dict[str, str] | None = None) -> list[str]:
        """A warning for each rule that tells the children apart, where a name with no PIN cannot be."""
        from homebase.authority.rules.conditions import quoted

        open_names, children = self._context.open_names, self._context.household.children
        return [
            f"“{rule.text}” tells the children apart, but any child can pick {listed(open_names, 'or')}. "
            "Until they have a PIN, whichever is stricter holds for that name. Set one on the People screen."
            for rule in (self.check(texts).rules if open_names else ())
            if 0 < sum(f"Person::{quoted(child)}" in rule.cedar for child in children) < len(children)
        ]

    def in_force(self) -> list["Rule"]:
        return [rule for book in self._rules().books for rule in book.rules if rule.understood]

    def guidance(self) -> list[str]:
        return [line for book in self._rules().books for line in book.guidance]

    def trailing(self) -> bool:
        """Whether the files differ from what is in force."""
        self._rules()
        return self.texts() != self._context.signed.signed_texts()

    def notice(self) -> str | None:
        """Why the rules in force are not the ones in the files, if they are not."""
        if not self.trailing() and self._rules().understood:
            return None
        if misread := self.misread():
            where = f"{misread[0].file}, line {misread[0].line}"
            return f"I don't understand the rule at {where}, so the last good rules stay in force."
        if self.trailing():
            return "The house rules have changed. The last signed ones stay in force until an adult signs."
        return None

    def _rules(self) -> RulesInForce:
        """The rules in force. In a demo home, this first takes up whatever is understood of the files."""
        return self._context.signed.in_force(self._context.now())

    def signed(self) -> Signed | None:
        """Who signed the version that is in force."""
        self._rules()
        latest = self._store.signatures.latest("rules")
        if latest is None or latest.signed_by is None:
            return None
        return Signed(latest.signed_by, latest.at, version_of(self._context.signed.signed_texts()))

    def start_blank(self) -> None:
        """Take up a new home's rules file, which holds no rule yet and so needs no signature."""
        now = self._context.now()
        if self._store.signatures.latest("rules") is None and not self.check().rules:
            self._store.signatures.add("rules", self._context.signed.versions(self.texts(), now), None, now)

    def save(self, text: str, file: str = MAIN_FILE) -> None:
        adult = self._require_adult("write the house rules")
        if not re.fullmatch(r"policies/[^./\\][^/\\]*\.md", file, re.IGNORECASE):
            raise BadInput(f"Rules live in policies/NAME.md, not {file!r}.")
        if len(text.encode()) > LARGEST_RULES_FILE:
            raise too_large(file, LARGEST_RULES_FILE)
        if not (self._context.folder.root / file).exists() and len(self.texts()) >= MOST_RULES_FILES:
            raise BadInput(f"policies/ is full: the limit is {MOST_RULES_FILES} files. Add to one of them.")
        with self._store.db.transaction():
            write_atomically(self._context.folder.root / file, text)
            self._context.log("rules", f"{adult} edited {file}.", adult)

    def sign(self, *, seen: dict[str, str] | None = None, note: str | None = None) -> Signed:
        """Put the saved files in force. `seen` is what the signer read; `note`, what they said is missing."""
        adult = self._require_adult("sign the house rules")
        texts, now = self.texts(), self._context.now()
        if seen is not None and seen != texts:
            raise HomebaseError(
                "The rules changed while you were reading them. Read them again before signing."
            )
        for rule in self.check(texts).rules:
            if not rule.understood:
                raise BadInput(f"{rule.file}, line {rule.line}: {rule.reading} Nothing was signed.")
        tell_of_new_readings(self._context)  # while those are still the rules in force
        with self._store.db.transaction():
            self._store.signatures.add("rules", self._context.signed.versions(texts, now), adult, now)
            summary = f"{adult} signed the family agreement, version {version_of(texts)}."
            self._store.log.append("rules", now, decided_by=adult, summary=summary, words=note, args=texts)
            for step in self._store.steps.having("waiting"):
                Runner(self._context).ask_afresh(step)
        Runner(self._context).advance()
        return Signed(adult, now, version_of(texts))

    def rehearse(self, texts: dict[str, str] | None = None) -> list[str]:
        """What `texts` would have changed about last month's requests, against the last signed rules."""
        now, household = self._context.now(), self._context.household
        signature = self._store.signatures.latest(
            "rules", by_a_person=self._context.signed.demo and texts is None
        )
        old = rules_of(signature.content if signature else {}, household)
        new = rules_of(
            self._context.signed.versions(self.texts() if texts is None else texts, now), household
        )
        changes, seen = Counter[str](), set()
        since = (now - _REHEARSAL - timedelta(days=2)).date()  # an entry's day is that of its own zone
        for entry in self._store.log.newest_first(kind="verdict", since=since):
            at = datetime.fromisoformat(entry.at).astimezone(household.zone)
            action = CATALOGUE.get(entry.action or "")
            if action is None or action.by_hand or entry.step in seen or not now - _REHEARSAL <= at <= now:
                continue
            seen.add(entry.step)
            try:
                values = action.parse_some(entry.args or {})
            except BadInput:
                continue
            before, after = (
                _effect(Assessor(self._context, at, in_force).check(action.name, values, entry.person))
                for in_force in (old, new)
            )
            if before != after:
                changes[after] += 1
        if not seen:
            return ["There were no requests last month to try this on."]
        if not changes:
            return [f"Last month this would have changed none of {counted(len(seen), 'request')}."]
        return [
            f"Last month this would have {what} {counted(n, 'time')}." for what, n in changes.most_common()
        ]


def _effect(decision: Decision) -> str:
    if decision.pending:
        return f"asked {decision.pending[0].whose()}"
    return {"refuse": "refused", "do": "gone ahead unasked", "suggest": "made a suggestion"}.get(
        decision.verdict or "", "asked for a price"
    )


def tell_of_new_readings(context: HomeContext) -> None:
    """Tell the adults, once, of rules signed under an earlier version that now read differently."""
    store = context.store
    if store.db.get(_OWED) is None:
        return
    paragraphs = list(dict.fromkeys(filter(None, map(_news_of, HouseRules(context).in_force()))))
    with store.db.transaction():
        if store.db.get(_OWED) is None:  # another process got there first
            return
        store.db.set(_OWED, None)
        if paragraphs:
            opening = "Homebase has been updated. Please check these house rules, which stay in force."
            context.tell_adults("\n\n".join([opening, *paragraphs]))


def _news_of(rule: "Rule") -> str | None:
    from homebase.authority.rules.readback import reads_differently

    news = []
    if any(map(reads_differently, rule.clauses)):
        news.append(f"It now reads differently: {rule.reading}")
    if not (fresh := rule.as_newly_written()).understood:
        news += ["It needs rewording before you next sign.", fresh.reading]
        news += filter(None, [fresh.advice])
    return " ".join([f"“{rule.text}”", *news]) if news else None
