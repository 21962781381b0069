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
    assert [event.title for event in home.agenda(home.now().date(), by="Dana")] == ["Unicorn show"]

    async with running(home, "Sam") as app:
        for page in PAGES:
            await app.go(page.title)
            assert "unicorn" not in app.text().lower(), page.title
        await app.go("Audit")
        assert "(private)" in app.text()
