"""Writing and signing the house rules."""

import json
from unittest.mock import patch

from tui_driver import running

from homebase.tui.widgets.rows import Rows
from tests.models.scripted_model import Scripted, reopened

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


async def test_a_draft_alone_is_nothing_to_sign_and_it_outlasts_a_switch(home):
    draft = "- No shenanigans, please.\n\n## Guidance\n\n- Be careful about sleepovers.\n"
    async with running(home, size=(120, 30)) as app:
        await app.go("Rules")
        await app.fill(editor=draft)
        assert "✗ No shenanigans" in app.text("#readback")
        assert "Be careful about sleepovers. Advice" in app.text("#readback")
        await app.press("ctrl+s")
        assert "Nothing was signed" in app.text("#strip")
        assert home.session().rules.texts() == {}
        await app.press("s", "backspace")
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
        assert first[-1].line.plain == "Reading the other 20…" and first[:-1] == whole[: len(first) - 1]
        assert [row.value for row in whole if row.value] == list(range(3, 28))


def in_force(home):
    return [rule.text for rule in home.session().rules.in_force()]


async def test_signing_names_the_author_and_goes_to_the_draft_that_it_leaves_out(real_home):
    async with running(real_home, "Sam") as app:
        await app.go("Rules")
        await app.fill(editor="- Ask me before ordering coffee.\n\n- No [/oops] shenanigans.\n")
        assert "✓ Ask Sam before ordering coffee." in app.text("#readback")
        assert "✗ No [/oops] shenanigans. Draft, not in force." in app.text("#readback")
        await app.press("ctrl+s")
        assert "Not signed “No [/oops] shenanigans.”" in app.text("#frame")
        await app.press("y")
        editor = app.page.editor
        assert editor.text == "- Ask Sam before ordering coffee.\n\n- No [/oops] shenanigans.\n"
        assert (editor.has_focus, editor.cursor_location[0]) == (True, 2)
        assert in_force(real_home) == ["Ask Sam before ordering coffee."]
        assert "not saved" not in app.text() and "line 3, so it is a draft" in app.text("#banner")


async def test_a_suggestion_replaces_a_sentence_that_says_me(home):
    async with running(home, "Sam") as app:
        await app.go("Rules")
        await app.fill(editor="- Don't text me after 9.\n")
        await app.press("ctrl+t")
        assert app.page.editor.text == "- Don't text Sam after 9pm.\n"


async def test_the_form_writes_a_rule_in_place_of_the_draft_under_the_cursor(real_home):
    async with running(real_home, "Dana") as app:
        await app.go("Rules")
        await app.fill(editor="- Nothing too pricey for the little ones.\n")
        await app.press("n")
        await app.fill(who="the kids", hours="after", at="8", limit="over", amount="20", decides="Sam")
        await app.press("ctrl+s")
        assert "✗ At what time? Give it with am or pm" in app.text("#frame")
        await app.fill(at="8pm", last="March 20")
        assert "Sam must agree before Homebase will prepare an order when Mia" in app.text("#frame")
        await app.press("ctrl+s")
        assert app.page.editor.text.startswith("- Through March 20, 20")
        assert app.page.editor.text.endswith(
            ", after 8pm, the kids can't order anything over $20 without Sam's approval.\n"
        )


async def test_the_form_drops_what_does_not_apply_to_another_action(home):
    async with running(home, "Dana") as app:
        await app.go("Rules")
        await app.press("n")
        await app.fill(which="only …", things="lego", limit="over", amount="20")
        await app.fill(what="send messages")
        await app.fill(whom="to …", names="grandma", decides="Homebase: it needn’t ask")
        assert "How much" not in app.text("#frame") and "Which" not in app.text("#frame")
        await app.press("ctrl+s")
        assert app.page.editor.text == "- Homebase may send messages to Ruth without asking.\n"


async def test_common_rules_are_ticked_and_then_no_longer_offered(real_home):
    async with running(real_home, "Dana") as app:
        await app.go("Rules")
        await app.press("c", "space", "ctrl+s", "ctrl+s", "y")
        assert in_force(real_home) == ["The kids can't order anything without a parent's approval."]
        await app.press("c")
        assert "can't order" not in app.text("#frame")


async def test_a_child_gets_neither_the_form_nor_the_common_rules(home):
    async with running(home, "Mia") as app:
        await app.go("Rules")
        await app.press("n", "c")
        assert app.dialog is None


async def test_the_models_wording_is_shown_beside_the_parents_and_used_only_on_a_yes(home):
    typed, wording = (
        "Mia can order up to $40, anything more and she asks Sam",
        "Mia can't order over $40 without Sam's approval.",
    )
    model = Scripted(json.dumps({"rule": wording}))
    model.tuned = False
    async with running(reopened(home, model), size=(120, 36)) as app:
        await app.go("Rules")
        await app.fill(editor=f"- {typed}\n")
        await app.press("m")
        assert typed in app.text("#frame") and wording in app.text("#frame")
        await app.press("escape")
        assert typed in app.page.editor.text
        await app.press("m", "y")
        assert app.page.editor.text == f"- {wording}\n" and home.session().rules.texts() == {}
