"""The rules in force, and a compiled copy of them that spares each start from reading English.

The copy carries authority, so it is kept in the database beside the signatures and not among the caches.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ValidationError

from homebase.authority.facts import Facts, Findings
from homebase.authority.rules.engine import Engine
from homebase.authority.rules.policy import Policy
from homebase.catalogue import CATALOGUE
from homebase.common.errors import StorageError
from homebase.household.model import Household
from homebase.storage.database import Database

if TYPE_CHECKING:
    from homebase.authority.rules import RuleBook

Files = dict[str, dict[str, Any]]  # each one's `text`, and the `day` and `household` it was written for

_KEY = "compiled_rules"


def compile_files(
    files: dict[str, str], household: Household, today: date, *, signed: bool = False
) -> "RuleBook":
    return _compile(tuple(files.items()), household.model_dump_json(), today, signed, tuple(CATALOGUE))


@lru_cache(maxsize=16)
def _compile(
    files: tuple[tuple[str, str], ...], household: str, today: date, signed: bool, actions: tuple[str, ...]
) -> "RuleBook":
    """`actions` only keys the cache: a broad rule covers whichever there are."""
    from homebase.authority.rules import compile_rules

    return compile_rules(dict(files), Household.model_validate_json(household), today=today, signed=signed)


@dataclass(frozen=True)
class RulesInForce:
    engines: tuple[Engine, ...] = ()
    understood: bool = True  # every sentence, as the household now is
    _read: Callable[[], list["RuleBook"]] = list

    @property
    def books(self) -> list["RuleBook"]:
        """The rules as sentences, which enforcing them does not need."""
        return self._read()

    def words(self, *actions: str) -> frozenset[str]:
        """The stems that rules about these actions look for. No other word of a name changes a verdict."""
        about = (one for engine in self.engines for one in engine.policies if set(actions) & set(one.actions))
        return frozenset(word for policy in about for word in policy.words)

    def evaluate(self, facts: Facts) -> Findings:
        found = [engine.evaluate(facts) for engine in self.engines]
        return Findings(
            prohibitions=tuple(text for each in found for text in each.prohibitions),
            requirements=tuple(need for each in found for need in each.requirements),
            allowances=tuple(text for each in found for text in each.allowances),
            missing=tuple(gap for each in found for gap in each.missing),
        )


def rules_of(files: Files, household: Household) -> RulesInForce:
    books = [book for book, _ in _books(files, household)]
    return RulesInForce(
        tuple(book.engine for book in books), all(book.understood for book in books), lambda: books
    )


def _books(files: Files, household: Household) -> Iterator[tuple["RuleBook", Household]]:
    for name, version in files.items():
        day = date.fromisoformat(version["day"])
        book = compile_files({name: version["text"]}, household, day, signed=True)
        yield book, household
        # A rule that names someone who has left must go on holding, so it is read as it was signed.
        if stale := "\n\n".join(f"- {rule.text}" for rule in book.rules if not rule.understood):
            then = Household.model_validate(version["household"])
            yield compile_files({name: stale}, then, day, signed=True), then


class _Compiled(BaseModel, defer_build=True):
    source: str
    understood: bool
    books: list[tuple[tuple[Policy, ...], Household]]


def stored_rules(files: Files, household: Household, db: Database) -> RulesInForce:
    """`rules_of`, from the database's copy if that was made of the same rules, people and code."""
    made_of = json.dumps([files, household.model_dump(mode="json"), list(CATALOGUE), _code_version()])
    source = hashlib.sha256(made_of.encode()).hexdigest()
    compiled = _stored(db, source)
    if compiled is None:
        books = list(_books(files, household))
        compiled = _Compiled(
            source=source,
            understood=all(book.understood for book, _ in books),
            books=[(book.engine.policies, people) for book, people in books],
        )
        if not db.in_transaction:  # a failure would end the caller's transaction with it
            with suppress(StorageError):  # on a full disk the rules hold all the same
                db.set(_KEY, compiled.model_dump_json())
    engines = tuple(Engine(*book) for book in compiled.books)
    return RulesInForce(engines, compiled.understood, cache(lambda: rules_of(files, household).books))


def _stored(db: Database, source: str) -> _Compiled | None:
    try:
        compiled = _Compiled.model_validate_json(db.get(_KEY) or "")
    except ValidationError:
        return None
    return compiled if compiled.source == source else None


@cache
def _code_version() -> list[tuple[str, int, int]]:
    """Changes with any upgrade or edit that could change how a sentence is read."""
    package = Path(__file__).parents[2]
    parts = (
        ".",
        "common",
        "gate/rules",
        "household",
        "authority",
        "authority/rules",
        "authority/rules/english",
    )
    statuses = [(f.name, f.stat()) for part in parts for f in os.scandir(package / part) if f.is_file()]
    statuses += [(file.name, file.stat()) for file in package.glob("actions/*/__init__.py")]
    return sorted((name, one.st_size, one.st_mtime_ns) for name, one in statuses)
