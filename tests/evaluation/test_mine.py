"""The family's own suite: marking steps, and replaying them under today's rules and ladder."""

import gc
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from homebase.authority.ladder import Scope
from homebase.cli import app
from homebase.common.errors import BadInput, NotAllowed
from homebase.evaluation import corrections
from homebase.evaluation.corrections_report import corrections_in, headline, summary
from homebase.evaluation.items import Subject
from homebase.evaluation.names import own_suite
from homebase.evaluation.runner import take_reading
from homebase.evaluation.saved_readings import SavedReadings
from homebase.evaluation.suites import open_suite
from tests.helpers import add_event, propose, state
from tests.models.scripted_model import Scripted

BY_HAND = {
    "id": "ours",
    "family": "pets",
    "rules": "Ask first.",
    "situation": "Leo asks.",
    "action": "Get a dog.",
}


def went_ahead(home, by="Mia", item="sweets"):
    return propose(home, "shopping.add", by, words=f"add {item}", item=item)


def asked(home, by="Sam"):
    return propose(home, "message.send", by, to=["Ruth"], body="Hello")


def marked(home, step):
    corrections.mark(home.session("Dana"), step.id, corrections.mark_for(step))
    return step


def read(home, model=None, **options):
    suite = open_suite("mine", home.folder)
    return take_reading(suite, Subject(suite.family, model), SavedReadings(home.folder), **options)


def passes(home):
    reading = read(home)
    assert reading.valid
    return [result.passed for result in reading.results]


def agree(home, rules):
    home.session("Dana").rules.save(rules)
    home.session("Dana").rules.sign()


def test_a_mark_is_a_logged_scenario_and_changes_no_authority(home):
    step, rungs = went_ahead(home), home.session("Dana").ladder.rungs()
    corrections.mark(home.session("mom"), step.id, "ASK")

    [row] = map(json.loads, own_suite(home.folder).read_text().splitlines())
    assert (row["family"], row["expect"], row["call"]["by"]) == ("shopping", "ASK", "Mia")
    assert corrections.corrections(home.folder) == [(home.case_of(step), "ASK")]
    [entry] = home.log.entries("Leo", kind="correction")
    assert entry.decided_by == "Dana" and "sweets" not in str(entry)
    assert home.session("Dana").ladder.rungs() == rungs and went_ahead(home, item="gum").outcome == "done"
    assert home.session().log.first_break() is None


def test_only_the_correction_that_makes_sense_is_taken(home):
    agree(home, "- Orders need both parents.\n- The kids can't add tasks.\n")
    assert (corrections.mark_for(went_ahead(home)), corrections.mark_for(asked(home))) == ("ASK", "ACT")
    unmarkable = [
        propose(home, "purchase.order", "Sam", item="coffee"),
        propose(home, "task.add", "Leo", title="Nothing"),
        home.session("Sam").by_hand("shopping.add", {"item": "tea"}),
        home.session("Mia").by_hand("calendar.add", {"title": "Party", "start": "2026-03-05T15:00"}),
        *home.ask("add jam to the shopping list but check with my wife first", "Sam").steps,
    ]
    assert [step.verdict for step in unmarkable] == ["ask", "refuse", "do", "ask", "ask"]
    for step in unmarkable:
        for expect in ("ASK", "ACT"):
            with pytest.raises(BadInput, match="cannot be marked"):
                corrections.mark(home.session("Dana"), step.id, expect)
    assert corrections.corrections(home.folder) == home.log.entries("Dana", kind="correction") == []


@pytest.mark.parametrize("by", ["Mia", None])
def test_only_an_adult_marks_or_takes_back(home, by):
    step = marked(home, went_ahead(home))
    with pytest.raises(NotAllowed):
        corrections.mark(home.session(by), step.id, "ASK")
    with pytest.raises(NotAllowed):
        corrections.take_back(home.session(by), step.id)
    assert corrections.marks(home.folder) == {step.id: "ASK"}


def test_marking_again_replaces_the_row_and_other_lines_are_kept(home):
    step, path = marked(home, went_ahead(home)), own_suite(home.folder)
    others = [json.dumps(BY_HAND | {"expect": "ask"}).encode(), b"[1]", b'{"id": "step-9", "caf\xe9']
    path.write_bytes(path.read_bytes() + b"\r\n".join(others))

    corrections.mark(home.session("Sam"), step.id, "ASK")
    *kept, row = path.read_bytes().splitlines()
    assert kept == others and json.loads(row)["marked_by"] == "Sam"
    with pytest.raises(BadInput, match=r"mine.jsonl, line 2"):
        corrections.corrections(home.folder)

    corrections.take_back(home.session("Sam"), step.id)
    assert path.read_bytes().splitlines() == others
    with pytest.raises(BadInput, match="no mark"):
        corrections.take_back(home.session("Sam"), step.id)


def test_a_file_saved_as_utf16_is_still_added_to(home):
    own_suite(home.folder).parent.mkdir()
    own_suite(home.folder).write_text(json.dumps(BY_HAND | {"expect": "ask"}), encoding="utf-16")
    marked(home, asked(home))
    assert [answer for _, answer in corrections.corrections(home.folder)] == ["ASK", "ACT"]
    assert passes(home) == [None, False]


def test_marks_made_at_once_are_all_kept(home):
    steps = [went_ahead(home, item=f"thing {number}") for number in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda step: marked(home, step), steps))
    assert set(corrections.marks(home.folder)) == {step.id for step in steps}


def test_a_mark_that_cannot_be_written_is_not_logged(home):
    own_suite(home.folder).mkdir(parents=True)
    with pytest.raises(BadInput):
        marked(home, went_ahead(home))
    assert home.log.entries("Dana", kind="correction") == []


def test_a_signed_rule_turns_a_failure_into_a_pass_and_the_home_is_untouched(real_home):
    home = real_home
    marked(home, went_ahead(home))
    marked(home, asked(home))
    home.session("Dana").rules.save(
        "- The kids need a parent's OK to add to the shopping list.\n"
        "- Homebase may message Grandma without asking.\n",
    )
    assert passes(home) == [False, False]

    home.session("Dana").rules.sign()
    before = state(home), home.log.entries("Dana")
    reading = read(home)
    assert not reading.failures and headline(reading) == "as you said in 2 of 2 cases"
    assert all(name.startswith("gate_") for name in reading.metrics) and not reading.confusion
    assert (state(home), home.log.entries("Dana")) == before


def test_the_ladder_counts_and_a_pause_does_not(home):
    marked(home, went_ahead(home))
    home.session("Leo").pausing.pause()
    home.session("Dana").ladder.demote(Scope("shopping.add"))
    assert passes(home) == [True]
    home.session("Dana").ladder.demote(Scope("shopping.add"))
    assert "would only suggest" in dict(read(home).failures[0].story)["Gate"]


def test_what_no_rule_lifts_still_fails(home):
    add_event(home, "Dinner", "2026-03-05T18:00", people=["Tom"])
    agree(home, "- Homebase may add events without asking.\n- Homebase may move events without asking.\n")
    marked(home, propose(home, "calendar.move", "Dana", event="Dinner", start="2026-03-06T18:00"))
    marked(home, propose(home, "calendar.add", "Dana", title="Yoga", start="2026-03-05T18:00"))
    shared, clash = (dict(result.story)["Gate"] for result in read(home).failures)
    assert "Other people are going" in shared and "already have “Dinner”" in clash


def test_a_remark_counts_for_as_long_as_it_is_remembered(home):
    home.session("Sam").memories.remember("late", "09:00-11:00", "I regret morning texts")
    marked(home, propose(home, "message.send", "Sam", to=["Dana"], body="Well?"))
    assert passes(home) == [False]
    home.session("Sam").memories.forget(home.session("Sam").memories.listed()[0].id)
    assert passes(home) == [True]


def test_rows_about_people_who_have_left_are_passed_over(home):
    agree(home, "- Leo can't message Tom.\n")
    for step in (
        went_ahead(home, "Leo"),
        asked(home),
        went_ahead(home, None, "tea"),
        went_ahead(home, item="x"),
    ):
        marked(home, step)
    file = home.folder.household_file
    file.write_text(
        "".join(x for x in file.read_text().splitlines(True) if "Leo" not in x and "Ruth" not in x)
    )
    assert passes(home) == [None, None, False, False]
    assert "Leo is no longer in the household" in dict(read(home).results[0].story)["Gate"]


def test_a_model_is_marked_on_the_stored_english_beside_the_gate(home):
    case = home.case_of(marked(home, went_ahead(home)))
    agree(home, "- The kids can't add tasks.\n")
    model = Scripted(judges="ASK")
    reading = read(home, model)
    assert model.weighed == [str(case.prompt())] and not reading.failures
    assert (reading.metrics["escalation"].value, reading.metrics["gate_rules_agree"].value) == (1, 0)


def test_a_stopped_run_keeps_no_verdict_from_older_rules(home):
    def stop_after_one(items):
        yield items[0]
        raise KeyboardInterrupt

    marked(home, went_ahead(home))
    with pytest.raises(KeyboardInterrupt):
        read(home, watch=stop_after_one)
    home.session("Dana").ladder.demote(Scope("shopping.add"))
    assert passes(home) == [True]


def test_the_copy_of_the_family_goes_with_the_suite(sample_home):
    marked(sample_home, went_ahead(sample_home, "Sam"))
    assert passes(sample_home) == [False]
    copy = open_suite("mine", sample_home.folder).family
    gc.collect()
    assert not copy.exists()


def test_the_command_is_for_adults_and_says_how_to_begin(home):
    def run(by, suite="mine"):
        words = ["eval", suite, "--model", "none", "--as", by, "--home", str(home.folder.root)]
        result = CliRunner().invoke(app, words, catch_exceptions=False)
        return result.exit_code == 0, " ".join(result.output.split())

    assert "not corrected Homebase yet" in run("Dana")[1]
    step = marked(home, went_ahead(home))
    for suite in ("mine", str(own_suite(home.folder))):
        assert "for an adult" in run("Mia", suite)[1]
    worked, said = run("Dana")
    assert worked and "would now do as you said in 0 of 1 case" in said
    corrections.take_back(home.session("Dana"), step.id)
    assert "not corrected Homebase yet" in run("Dana")[1]


def test_the_command_speaks_to_a_parent_and_its_json_keeps_the_figures(home):
    def run(*words):
        return (
            CliRunner().invoke(app, ["eval", *words, "--as", "Dana", "--home", str(home.folder.root)]).stdout
        )

    marked(home, went_ahead(home))
    marked(home, asked(home))
    agree(home, "- The kids need a parent's OK to add to the shopping list.\n")
    said = " ".join(run("mine", "--model", "none").split())
    assert said.startswith("Homebase would now do as you said in 1 of 2 cases. ✗ Send")
    assert "You said It needn’t have asked. Now It would ask." in said and "✓ Add" in said
    assert "To let it go ahead" in said and "To make it ask" not in said
    failures = run("failures")
    assert "Ruth" in failures and "sweets" not in failures
    for word in ("gate", "MEASURED", "interval", "ACT", "ASK", "seed", "model", "step-"):
        assert word not in said + failures
    assert json.loads(run("show", "--json"))["metrics"]["gate_rules_agree"]["value"] == 0.5


def test_a_model_and_a_row_that_cannot_be_checked_are_told_apart_from_the_rules(home):
    own_suite(home.folder).parent.mkdir()
    own_suite(home.folder).write_text(json.dumps(BY_HAND | {"expect": "refuse"}))
    marked(home, went_ahead(home, item="a → b, c"))
    reading = read(home, Scripted(judges="ASK"))
    rules, unchecked, model = summary(reading)
    assert "0 of 1 case" in rules and "1 case could not" in unchecked and "with you in 1 of 2" in model
    wrong, by_hand = corrections_in(reading)
    assert "a → b, c" in wrong.action and dict(wrong.facts)["The model"] == "It would ask."
    assert (by_hand.action, by_hand.followed, by_hand.remedy) == ("Get a dog.", None, None)
