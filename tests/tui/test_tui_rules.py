"""Writing and signing the house rules."""

from unittest.mock import patch

from tui_driver import running

from homebase.tui.widgets.rows import Rows

RULE = "Only adults can message Tom."


def verdict(home):
    return home.check("message.send", "Mia", {"to": ["Tom"]}).verdict


async def test_a_rule_is_read_back_rehearsed_and_in_force_only_once_signed(real_home):
    real_home.ask("Tell Tom we are late", "Mia")
    async with running(real_home, "Dana") as app:
        await app.go("Rules")
        await app.press("a")
        app.page.editor.insert(RULE)
        await app.settle()
        assert f"✓ {RULE}" in app.text("#readback")

        await app.press("ctrl+s")
        assert "Last month this would have refused 1 time." in app.text("#frame")
        await app.press("enter")
        assert (verdict(real_home), real_home.session().rules.texts()) == ("ask", {})

        await app.press("ctrl+s", "y")
        assert verdict(real_home) == "refuse"
        assert real_home.session().rules.signed().by == "Dana"
        assert "not saved" not in app.text()


async def test_what_is_not_understood_cannot_be_signed_and_the_draft_outlasts_a_switch(home):
    draft = "- No shenanigans, please.\n\n## Guidance\n\n- Be careful about sleepovers.\n"
    async with running(home, size=(120, 30)) as app:
        await app.go("Rules")
        await app.fill(editor=draft)
        assert "✗ No shenanigans" in app.text("#readback")
        assert "Be careful about sleepovers. Advice" in app.text("#readback")
        await app.press("ctrl+s")
        assert "Nothing was signed" in app.text("#strip")
        assert home.session().rules.texts() == {}
        await app.press("e", "s", "backspace")
        assert "Nothing was signed" not in app.text()

        await app.press("ctrl+o", "3", "ctrl+g")
        await app.click_on("Who decides what")
        await app.press("shift+tab", "x", "ctrl+s")
        assert (app.page.editor.text, app.dialog) == ("", None)
        await app.press("ctrl+o", "2")
        await app.go("Rules")
        assert app.page.editor.text == draft


async def test_an_edit_from_outside_shows_everywhere_and_never_replaces_typing(real_home):
    file = real_home.folder.policies / "house-rules.md"
    async with running(real_home, "Sam") as app:
        await app.go("Rules")
        file.write_text(f"- {RULE}\n")
        await app.tick()
        assert app.page.editor.text == f"- {RULE}\n"

        await app.fill(editor="- Only adults can message Ruth.\n")
        file.write_text("- Only adults can message Priya.\n")
        await app.tick()
        assert "Ruth" in app.page.editor.text
        await app.press("ctrl+s")
        assert "changed while you were editing" in app.text("#frame")
        await app.press("escape", "3")
        assert "until an adult signs" in app.text("#banner")


async def test_a_long_file_shows_its_first_rules_at_once_and_then_all_of_them(home):
    rules = [f"Orders over ${dollars} need both parents." for dollars in range(100, 125)]
    home.session("Dana").rules.save("# Ours\n\n" + "".join(f"- {rule}\n" for rule in rules))
    async with running(home, "Dana") as app:
        with patch.object(Rows, "show", autospec=True, side_effect=Rows.show) as show:
            await app.go("Rules")
        first, *_, whole = (call.args[1] for call in show.call_args_list if call.args[0] is app.page.rows)
        assert first[-1].line.plain == "Reading the other 19…" and first[:-1] == whole[: len(first) - 1]
        assert [row.value for row in whole if row.value] == list(range(3, 28))
