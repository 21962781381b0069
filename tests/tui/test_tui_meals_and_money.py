"""Named lists, the meal plan and spending, on their screens."""

from tui_driver import running

from tests.helpers import MONDAY, SUNDAY, propose, state


async def test_a_meal_is_planned_changed_and_removed(home):
    async with running(home, "Mia") as app:
        await app.go("Meals")
        await app.press("down", "enter")
        await app.fill(dish="[bold]stew")
        await app.press("ctrl+s")
        assert "Tue 3 Mar [bold]stew" in app.text("Rows")
        await app.press("enter")
        await app.fill(dish="soup")
        await app.press("ctrl+s")
        assert [meal.dish for meal in home.session("Sam").look().meals(MONDAY, SUNDAY)] == ["soup"]
        await app.press("right")
        assert "soup" not in app.text("Rows") and "Mon 9 Mar" in app.text("Rows")
        await app.press("left", "x")
    assert home.session("Sam").look().meals(MONDAY, SUNDAY) == []


async def test_spending_is_recorded_on_a_day_that_has_gone(home):
    async with running(home, "Dana") as app:
        await app.go("Spending")
        await app.press("a")
        await app.fill(amount="$12.50", what="parking", day="Friday")
        await app.press("enter", "left")
        assert "February 2026: $12.50 Fri 27 Feb $12.50 parking Dana" in app.text("Rows")
        await app.press("x")
        assert "February 2026: $0.00" in app.text("Rows")


async def test_a_named_list_is_added_to_ticked_off_and_sent(home):
    propose(home, "shopping.add", "Sam", item="rice", list="Costco")
    async with running(home, "Dana") as app:
        await app.go("Lists")
        await app.press("down", "a")
        await app.fill(item="foil")
        await app.press("enter", "space")
        assert app.text("#shopping") == "○ rice Costco ○ foil"
        await app.press("p")
        await app.fill(to="grandma")
        await app.press("enter")
        assert app.dialog == "Ask" and "- foil" in app.text()
    assert state(home)["outbox"] == 0
