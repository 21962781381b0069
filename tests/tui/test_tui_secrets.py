"""A secret is on no screen of the person from whom it is kept."""

from tui_driver import running

from homebase.tui.pages import PAGES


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
