"""Children's PINs and renames, in the app."""

from tui_driver import running

from homebase.tui.app import IDLE_SECONDS
from tests.helpers import edit_household


async def test_a_child_with_a_pin_gives_it_and_is_signed_out_when_idle(real_home):
    async with running(real_home) as app:
        await app.press("3")
        real_home.session("Dana").pins.set("Mia", "3333")
        await app.tick()
        assert app.app.main_screen is None

        await app.press("3", *"4444", "enter")
        assert app.app.main_screen is None
        await app.press(*"3333", "enter")
        assert app.app.main_screen.person == "Mia"
        app.app.last_input -= IDLE_SECONDS + 1
        await app.tick()
        assert "Mia was signed out" in app.text()


async def test_an_adult_gives_a_new_child_a_pin_and_takes_it_away(real_home):
    async with running(real_home, "Dana") as app:
        await app.go("People")
        await app.press("a", "h")
        await app.fill(name="Nora")
        await app.press("ctrl+s")
        await app.fill(pin="5555", again="5555")
        await app.press("enter")
        assert real_home.pins.needed("Nora")

        await app.point_at("Nora")
        await app.press("p", "x")
        assert not real_home.pins.needed("Nora")


async def test_signing_a_rename_says_what_it_is(real_home):
    edit_household(real_home, "name: Mia,", "name: Amelia,")
    async with running(real_home, "Dana") as app:
        await app.go("People")
        await app.press("s")
        assert "Mia is renamed Amelia" in app.text() and "Careful" in app.text()
        await app.press("y")
    assert [task.assignee for task in real_home.session("Amelia").look().tasks()] == ["Amelia"]


async def test_a_transcript_follows_its_person_and_not_their_name(real_home):
    async with running(real_home, "Mia") as app:
        await app.say("what is a quokka")
        for old, new in (("Mia", "Amelia"), ("Leo", "Mia")):
            real_home.session("Dana").people.save({"name": new, "role": "child"}, replacing=old)
        await app.tick()
        assert app.app.main_screen is None

        await app.press("4")
        assert app.app.main_screen.person == "Mia" and "quokka" not in app.text()
        await app.press("ctrl+o", "3")
        assert "quokka" in app.text()
