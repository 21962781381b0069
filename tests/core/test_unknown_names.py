"""Names in `household.yaml` that refer to someone else in it."""

from homebase.cli.doctor_checks import examine
from homebase.household.event_people import members_at
from tests.conftest import HOUSEHOLD


def test_a_name_that_fits_nobody_is_pointed_out_and_the_home_still_opens(make_home, clock):
    home = make_home(
        HOUSEHOLD.replace("brother: Tom", "brother: Tmo").replace("assignee: Mia", "assignee: Mya")
    )
    relation, task = home.session().unknown_names()
    assert "Dana's brother is “Tmo”, but no member or contact is called that" in relation
    assert "“Feed Biscuit” is for “Mya”, but no member is called that" in task
    assert {relation, task} <= {
        one.detail for one in examine(home.folder.root, clock) if one.state == "fault"
    }
    assert relation in home.session("Dana").notices()
    assert relation not in home.session("Leo").notices()


def test_a_name_that_fits_two_is_pointed_out(make_home):
    [problem] = make_home(HOUSEHOLD.replace("brother: Tom", "sister: Jo")).session().unknown_names()
    assert "more than one" in problem


def test_a_first_name_or_an_alias_will_do(make_home):
    home = make_home(
        HOUSEHOLD.replace("{name: Tom,", "{name: Tom Hale,").replace("assignee: Mia", "assignee: dad")
    )
    assert home.session().unknown_names() == []
    assert home.ask("tell my brother hello", "Dana", dry_run=True).steps[0].args["to"] == ["Tom Hale"]
    assert [task.assignee for task in home.session("Dana").look().tasks()] == ["Sam"]


def test_an_event_belongs_to_those_in_its_title_and_among_its_guests(make_home):
    household = make_home(HOUSEHOLD.replace("{name: Leo,", "{name: Leo Stone,")).session().household
    assert members_at("Leo's recital", ["SAM@example.org", "Tom", ""], household) == ["Sam", "Leo Stone"]
    assert members_at("Mom's yoga", [""], household) == ["Dana"]
