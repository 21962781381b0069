from scripts.actions_table import REFERENCE, with_current_table


def test_the_references_table_of_actions_is_current():
    page = REFERENCE.read_text(encoding="utf-8")
    assert page == with_current_table(page), "Run python scripts/actions_table.py"


def test_a_stale_row_is_put_right():
    page = REFERENCE.read_text(encoding="utf-8")
    stale = page.replace("| `undo` | `step` |", "| `redo` | `step` |")
    assert stale != page == with_current_table(stale)
