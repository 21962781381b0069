"""What a reader is trained on. The rows of the public sets here are made up, in those sets' formats."""

import gzip
import json

import pytest
from typer.testing import CliRunner

from homebase.common.errors import BadInput
from homebase.evaluation.suites import listed_suite
from homebase.training.cli import app
from homebase.training.data.overlap import Overlap
from homebase.training.data.request_corpus import read_corpus, text_of
from homebase.training.reader.public_sets import described, read_public
from homebase.training.reader.requests import drawn, is_held_out
from homebase.training.recipe import read_recipe
from homebase.training.run import Run

OFTEN = 8  # a word outside every slot must be this common
RECIPE = "name: ours\nbase: some/encoder\nreader: {{{}}}\nsft: {{learning_rate: 1e-4}}\n"


def train(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


def write_set(folder, name, rows):
    with gzip.open(folder / f"{name}.jsonl.gz", "wt", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def converted(folder, name, *rows):
    write_set(folder, name, rows * OFTEN)
    clauses = [clause for [clause] in dict.fromkeys(read_public(folder, name))]
    assert {clause.text for clause in clauses} <= {row["text"] for row in rows}
    return [(clause.intent, dict(clause.slots)) for clause in clauses]


def top(text, parse, domain="reminder"):
    return {"text": text, "parse": parse, "domain": domain}


@pytest.mark.parametrize(
    ("row", "wanted"),
    [
        (
            top(
                "Remind me to wax Pip's skis at 5pm.",
                "[IN:CREATE_REMINDER Remind [SL:PERSON_REMINDED me ] to [SL:TODO wax Pip 's skis ] "
                "[SL:DATE_TIME at 5 pm ] . ]",
            ),
            [("task.add", {"who": "me", "title": "wax Pip's skis", "when": "at 5pm"})],
        ),
        (
            top(
                "remind about the regatta on Friday",
                "[IN:CREATE_REMINDER remind about [SL:TODO [IN:GET_TODO [SL:TODO the regatta ] "
                "[SL:DATE_TIME on Friday ] ] ] ]",
            ),
            [("task.add", {"title": "the regatta", "when": "on Friday"})],
        ),
        (
            top(
                "ask Pip if the oars came",
                "[IN:SEND_MESSAGE ask [SL:RECIPIENT Pip ] if [SL:CONTENT_EXACT the oars came ] ]",
            ),
            [("message.send", {"to": "Pip", "body": "if the oars came"})],
        ),
        (
            top("show my reminders", "[IN:GET_REMINDER show [SL:PERSON_REMINDED my ] reminders ]"),
            [("task.list", {})],
        ),
        (top("fog in Oslo", "[IN:GET_WEATHER fog in [SL:LOCATION Oslo ] ]", "weather"), [("none.facts", {})]),
        (top("wake me", "[IN:CREATE_ALARM wake me ]", "alarm"), []),
        (top("remind Pip", "[IN:CREATE_REMINDER remind [SL:UNHEARD_OF Pip ] ]"), []),
        (top("remind Pip", "[IN:CREATE_REMINDER other words ]"), []),
    ],
)
def test_topv2s_brackets_become_slots(tmp_path, row, wanted):
    assert converted(tmp_path, "topv2", row) == wanted


def test_a_row_whose_labeller_left_out_a_rare_word_is_dropped(tmp_path):
    whole = top("remind rowing", "[IN:CREATE_REMINDER remind [SL:TODO rowing ] ]")
    holed = top("remind indoor rowing", "[IN:CREATE_REMINDER remind indoor [SL:TODO rowing ] ]")
    write_set(tmp_path, "topv2", [whole] * OFTEN + [holed])
    assert set(map(text_of, read_public(tmp_path, "topv2"))) == {"remind rowing"}


def test_smcalflow_gives_a_new_events_title_and_a_first_turns_intent(tmp_path):
    create = '(Yield (CreateCommitEventWrapper (Event.subject_? (?= "kayak lesson"))))'
    delete = "(Yield (DeleteCommitEventWrapper (x)))"
    assert converted(
        tmp_path,
        "smcalflow",
        {"text": "book a Kayak lesson at 3", "program": create, "turn": 2},
        {"text": "drop the regatta", "program": delete, "turn": 0},
        {"text": "and that one", "program": delete, "turn": 1},
        {"text": "is it foggy", "program": "(Yield (WeatherQueryApi (x)))", "turn": 0},
    ) == [("calendar.add", {"title": "Kayak lesson"}), ("calendar.cancel", {})]


@pytest.mark.parametrize(
    ("name", "theirs", "ours"),
    [("massive", "calendar_set", "calendar.add|task.add"), ("clinc150", "pay_bill", "none.money")],
)
def test_a_set_of_intents_leaves_the_slots_open(tmp_path, name, theirs, ours):
    rows = ({"text": "the mooring fee", "intent": theirs}, {"text": "hm", "intent": "not_listed"})
    assert converted(tmp_path, name, *rows) == [(ours, {})]


@pytest.mark.parametrize("name", ["topv2", "unheard-of"])
def test_a_missing_set_says_where_to_get_it(tmp_path, name):
    with pytest.raises(BadInput, match=rf"no public set .*{name}.*docs/training\.md"):
        read_public(tmp_path, name)


def test_every_public_set_names_its_licence():
    assert all("(CC BY" in one["credit"] for one in described().values())


def data(folder, section, *options):
    (folder / "ours.yaml").write_text(RECIPE.format(section))
    said = train("data", folder / "ours.yaml", "--out", folder / "run", *options)
    return said, Run(read_recipe(folder / "ours.yaml"), folder / "run")


def test_nothing_held_out_or_evaluated_is_trained_on(tmp_path):
    suites = ("requests", "plain", "held-back")
    evaluated = [max((item.text for item in listed_suite(name).items), key=len) for name in suites]
    own, public = "put the zither's tuning pegs down", "how foggy is Oslo harbour"
    (tmp_path / "own.txt").write_text("".join(f"remark: {text}\n" for text in (own, *evaluated)))
    write_set(tmp_path, "clinc150", [{"text": text, "intent": "weather"} for text in (public, *evaluated)])
    written = len([one for one in read_corpus() if not is_held_out(one)])
    section = f"written: {written + 100}, composed: 200, files: [own.txt], public: {{clinc150: 20}}"
    said, run = data(tmp_path, section, "--public", tmp_path)
    assert said.endswith(f"{written + 100:,} written, 200 composed and 20 clinc150.\n")

    training, development = drawn(run, "sft"), drawn(run, "development")
    texts, overlap = [text_of(one) for one in training], Overlap()
    assert texts.count(own) >= 5
    assert public in texts
    assert len(development) > 500
    assert not set(texts) & set(map(text_of, development))
    assert [text for text in texts if overlap.twin_of_text(text, is_request=True)] == []


def test_a_mistake_in_a_familys_file_is_reported_by_its_line(tmp_path):
    (tmp_path / "own.txt").write_text("thanks: ta\nshopping.add: add [title tea]\n")
    with pytest.raises(BadInput, match=r"own\.txt, line 2"):
        data(tmp_path, "written: 10, files: [own.txt]")
    with pytest.raises(BadInput, match=r"own\.txt, line 2"):
        train("sft", tmp_path / "ours.yaml", "--dry-run")


def test_the_shipped_recipe_has_a_dry_run_even_once_its_requests_are_drawn(tmp_path):
    _, run = data(tmp_path, "written: 10")
    assert train("sft", "reader", "--dry-run", "--out", run.folder).startswith("reader is a sound recipe")
