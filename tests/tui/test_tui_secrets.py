"""A secret is on no screen of the person from whom it is kept."""

from tui_driver import running

from homebase.tui.pages import PAGES
from tests.helpers import plan, write_rules


async def test_no_page_shows_a_secret(home):
    for text in (
        "add the unicorn show today at 4pm",
        "order a unicorn",
        "remind me to wrap the unicorn today",
    ):
        reply = home.ask(f"{text}, keep it secret from Sam", "Dana")
        home.ask("yes", "Dana", conversation=reply.conversation)
    home.ask("add the unicorn ride tomorrow at 4pm, keep it secret from Sam", "Dana")
    assert [event.title for event in home.agenda(home.session().now().date(), by="Dana")] == ["Unicorn show"]

    async with running(home, "Sam") as app:
        for page in PAGES:
            await app.go(page.title)
            assert "unicorn" not in app.text().lower(), page.title
        await app.go("Audit")
        assert "(private)" in app.text()


async def test_a_secret_is_marked_for_the_adults_who_are_in_on_it(home):
    for text in (
        "add the circus Friday at 4pm",
        "order a kite",
        "remind me to wrap it",
        "add a ball to the list",
    ):
        reply = home.ask(f"{text}, keep it secret from Leo", "Dana")
        home.ask("yes", "Dana", conversation=reply.conversation)

    async with running(home, "Sam", size=(120, 35)) as app:
        await app.go("Calendar")
        assert "Circus secret from Leo" in app.text("Rows")
        await app.go("Lists")
        for shown in ("#shopping", "#tasks", "#orders"):
            assert app.text(shown).count("secret from Leo") == 1
        await app.press("ctrl+o", "3", "ctrl+g", "5")
        assert "secret" not in app.text()


async def test_a_secret_that_needed_a_yes_leaves_the_screen_once_it_is_withdrawn(home):
    write_rules(home, "Any order over $75 needs the other parent's approval.")
    secret = {"id": "present", "keeper": "Dana", "kept_from": ["Sam"], "shared_with": ["Dana"]}
    order = {"action": "purchase.order", "args": {"item": "unicorn", "amount": 100}, "secret": secret}
    [step] = plan(home, "Dana", order)
    home.approve(step.id, "Dana")  # to its being shown to Sam

    async with running(home, "Sam") as app:
        await app.go("Approvals")
        await app.press("enter")
        assert app.dialog == "Ask" and "unicorn" in app.text()
        home.deny(step.id, "Dana")
        await app.tick()
        assert app.dialog is None
        assert "unicorn" not in app.text() and "no step" not in app.text()
