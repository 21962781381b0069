"""The house rules as Homebase reads them: beside the editor, and in the last look before signing."""

from typing import TYPE_CHECKING

from textual.content import Content

from homebase.common.text import counted, listed
from homebase.tui.plain_text import Facts, cell, facts, plain
from homebase.tui.themes import BAD, BRAND, GOOD, MUTED, WAITING
from homebase.tui.widgets.rows import GAP, Row, remark

if TYPE_CHECKING:
    from homebase.authority.rules import Rule, RuleBook

_NO_RULES = "No rules yet. An adult can press e and write one, like: Only adults can message the school."


def _rule(rule: "Rule") -> Row:
    if rule.understood:
        mark = cell("✓ ", GOOD, 2)
        notes = [plain(rule.reading), *(plain(f"· {example}", MUTED) for example in rule.examples)]
    else:
        mark, notes = cell("✗ ", BAD, 2), [plain(rule.reading, BAD)]
        notes += [plain(rule.advice, BRAND)] if rule.advice else []
    return Row(str(rule.line), Content("\n").join([mark + cell(rule.text, "bold"), *notes]), rule.line)


def read_back(book: "RuleBook", file: str) -> list[Row]:
    """A rule's row has its line number for a value; the rest have 0."""
    warnings = [Row(text, plain(f"! {text}", WAITING), 0) for text in book.warnings]
    unenforced = plain("Advice: I show it, but do not enforce it.", MUTED)
    advice = [Row(text, cell(f"~ {text}", "bold") + "\n" + unenforced, 0) for text in book.guidance]
    rows = [*warnings, *(_rule(rule) for rule in book.rules if rule.file == file), *advice]
    return [spaced for row in rows for spaced in (GAP, row)][1:] or [remark(_NO_RULES)]


def changes_to_sign(book: "RuleBook", in_force: list["Rule"], overtaken: list[str]) -> Facts:
    """`overtaken` names the files that someone else saved after this person began to edit them."""
    before, after = ({rule.text for rule in rules} for rules in (in_force, book.rules))
    lost = f"{listed(overtaken)} changed while you were editing. Signing replaces that change."
    return facts(
        ("Careful", lost if overtaken else None),
        *(("New", f"“{rule.text}”\n{rule.reading}") for rule in book.rules if rule.text not in before),
        *(("Dropped", f"“{rule.text}”") for rule in in_force if rule.text not in after),
        *(("Warning", warning) for warning in book.warnings),
        ("Unchanged", counted(len(before & after), "rule") if before & after else None),
    )
