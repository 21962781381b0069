"""Telling the adults, once, of rules signed under an earlier version that now read differently."""

from typing import TYPE_CHECKING

from homebase.gate.context import HomeContext

if TYPE_CHECKING:
    from homebase.authority.rules import Rule

_OWED = "rules_notice_owed"  # set by the migration, in a home that has rules in force


def tell_of_new_readings(context: HomeContext) -> None:
    store = context.store
    if store.db.get(_OWED) is None:
        return
    now = context.now()
    rules = [rule for book in context.signed.in_force(now).books for rule in book.rules if rule.understood]
    paragraphs = list(dict.fromkeys(filter(None, map(_news_of, rules))))
    with store.db.transaction():
        if store.db.get(_OWED) is None:  # another process got there first
            return
        store.db.set(_OWED, None)
        for adult in context.adults if paragraphs else ():
            opening = "Homebase has been updated. Please check these house rules, which stay in force."
            store.mail.tell(adult, "\n\n".join([opening, *paragraphs]), now)


def _news_of(rule: "Rule") -> str | None:
    from homebase.authority.rules.readback import went_by_another_time

    news = []
    if any(map(went_by_another_time, rule.clauses)):
        news.append(f"It now reads differently: {rule.reading}")
    if not (fresh := rule.as_newly_written()).understood:
        news += ["It catches only its very words, and needs rewording before you next sign.", fresh.reading]
        news += filter(None, [fresh.advice])
    return " ".join([f"“{rule.text}”", *news]) if news else None
