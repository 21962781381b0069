"""Each house rule, as Homebase reads it."""

from typing import TYPE_CHECKING

from textual.content import Content

from homebase.tui.plain_text import cell, plain
from homebase.tui.themes import BAD, BRAND, GOOD, MUTED, WAITING
from homebase.tui.widgets.rows import GAP, Row, remark

if TYPE_CHECKING:
    from homebase.authority.rules import Rule, RuleBook

_NO_RULES = "No rules yet. An adult can press e and write one, like: Only adults can message the school."


def _block(*lines: Content) -> Content:
    return Content("\n").join(lines)


def _rule(rule: "Rule") -> Row:
    if rule.understood:
        mark, notes = (
            cell("✓ ", GOOD, 2),
            [plain(rule.reading), *(plain(f"· {e}", MUTED) for e in rule.examples)],
        )
    else:
        mark, notes = cell("✗ ", BAD, 2), [plain(rule.reading, BAD)]
        notes += [plain(rule.advice, BRAND)] if rule.advice else []
    return Row(str(rule.line), _block(mark + cell(rule.text, "bold"), *notes), rule.line)


def read_back(book: "RuleBook", file: str) -> list[Row]:
    """A rule's row has its line number for a value; the rest have 0."""
    warnings = [Row(text, _block(plain(f"! {text}", WAITING)), 0) for text in book.warnings]
    advice = [
        Row(
            text,
            _block(cell(f"~ {text}", "bold"), plain("Advice: I show it, but do not enforce it.", MUTED)),
            0,
        )
        for text in book.guidance
    ]
    rows = [*warnings, *(_rule(rule) for rule in book.rules if rule.file == file), *advice]
    return [spaced for row in rows for spaced in (GAP, row)][1:] or [remark(_NO_RULES)]
