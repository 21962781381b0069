"""House rules: plain English, compiled to Cedar. `docs/house-rules.md` says what a rule can say."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from homebase.authority.rules.book import Rule, RuleBook, compile_rules

__all__ = ["Rule", "RuleBook", "compile_rules"]


def __getattr__(name: str) -> object:
    if name in __all__:  # rules that are already compiled are enforced without loading the English reader
        from homebase.authority.rules import book

        return getattr(book, name)
    raise AttributeError(name)
