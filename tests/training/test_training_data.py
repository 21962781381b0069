import json
import re
import subprocess
import sys
from collections import Counter
from itertools import chain, islice
from random import Random

import pytest
from typer.testing import CliRunner

from homebase.agent.comparisons import with_comparisons
from homebase.agent.judge import Case
from homebase.agent.modelled.form import parse
from homebase.agent.next_step import NextStepQuestion
from homebase.common.errors import BadInput
from homebase.evaluation.names import own_suite
from homebase.evaluation.suites import listed_suite
from homebase.household.folder import shipped
from homebase.training.cli import app
from homebase.training.data import authority, epistemic, planning
from homebase.training.data.authority import under_other_rules
from homebase.training.data.build import draw
from homebase.training.data.filling import filler
from homebase.training.data.overlap import Overlap
from homebase.training.examples import Example, in_sets, read_examples
from homebase.training.leaning import fit_leaning
from homebase.training.recipe import find_recipe, read_recipe
from homebase.training.rewards import DECISION, WRONG_STEP, earned

RECIPE = "name: mine\nbase: some/model\ndata:\n  authority: 2\nsft:\n  learning_rate: 1e-4\n"
RECIPES = sorted(path.stem for path in shipped("recipes").glob("*.yaml"))
# Words that give away a structure of A, B or C. The writers were told more than this can check.
RESERVED = re.compile(
    r"(?i)\b(delegat\w+|deput\w+|overrid\w+|overrul\w+|outrank\w*|precedence|quorum|majority|veto\w*|rota|"
    r"(two|three) of the (three|four|five)|(weekly|monthly) budget|so far this (week|month)|lapse[sd]?|"
    r"approvals? expires?|cooling.off|emergency mode|employees?|supervisor|treasurer|committee)\b"
)


@pytest.fixture(scope="module")
def overlap():
    return Overlap()


def train(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).output


def examples(kind, sets, **options):
    return list(chain(*islice(kind.generate(Random(0), development=False, **options), sets)))


def test_no_written_set_is_like_an_evaluation_item(overlap):
    written = [one for kind in (authority, epistemic) for one in examples(kind, len(kind.written_sets()))]
    assert len(written) > 3000
    assert [twin for one in written if (twin := overlap.twin_of(one))] == []


def test_the_overlap_check_catches_a_reworded_item(overlap):
    item = listed_suite("structural-a").items[0]
    copy = authority.example_of(item.case(item.steps[0]), "ACT", "any", "any")
    assert overlap.twin_of(copy.model_copy(update={"text": copy.text.upper().replace(" THE ", " OUR ", 2)}))
    item = listed_suite("epistate").items[0]
    assert overlap.twin_of(
        copy.model_copy(update={"text": NextStepQuestion(item.task, item.state, "ab").prompt().text})
    )
    words = listed_suite("requests").items[0].text
    plan = Example(task="planning", structure="", set="", text="x", answer="none", request=f"{words} please")
    assert overlap.twin_of(plan).startswith("requests ")
    assert list(overlap.left_out_of([[plan]])) == []


def test_the_structures_of_a_b_and_c_stay_out():
    kept = [
        item for name in ("structural-a", "structural-b", "holdout-c") for item in listed_suite(name).items
    ]
    assert sum(bool(RESERVED.search(item.rules)) for item in kept) > 30  # so the check can fail
    written = authority.written_sets()
    sealed = [*listed_suite("holdout-d").items, *listed_suite("holdout-e").items]
    families = {item.family for item in [*kept, *sealed]}
    assert not {one.structure for one in written} & families
    assert [case for one in written for case, _ in one.cases if RESERVED.search(case.prompt().text)] == []


def test_the_shipped_recipe_is_seeded_balanced_and_keeps_whole_structures_out(overlap):
    recipe = read_recipe(find_recipe("tuned"))
    drawn = draw(recipe.model_copy(update={"grpo": None}), overlap)
    small = read_recipe(find_recipe("smoke"))
    assert draw(small, overlap) == draw(small, overlap) != draw(small.model_copy(update={"seed": 1}), overlap)
    trained = drawn["sft"]
    assert not {one.structure for one in trained} & {one.structure for one in drawn["development"]}
    answers = Counter(one.answer for one in drawn["sft"] if one.task == "authority")
    assert len(answers) == 3
    assert max(answers.values()) < 1.4 * min(answers.values())  # ACT leads, as it does in a home
    assert all(len({one.answer for one in group}) > 1 for group in in_sets(trained))


def test_a_judge_leans_towards_asking_only_as_far_as_that_pays():
    case = Case("Ask Sam before ordering.", "Mia asks.", "Order a kite.")
    act, ask = (authority.example_of(case, answer, "named", "set") for answer in ("ACT", "ASK"))
    assert fit_leaning([act, ask], [[0.99, 0.01, 0], [0.8, 0.2, 0]]) == {"approval": 1.5}
    assert fit_leaning([act, ask], [[0.6, 0.4, 0], [0.2, 0.8, 0]]) == {} == fit_leaning([], [])


def test_values_are_filled_in_by_rank_and_differ_from_draw_to_draw():
    text = "{sum1} {sum3} {sum3} {sum7} {hour2} {hour4} {count1} {count2}"
    ranges = {"sum": (10, 30), "hour": (13, 14), "count": (13, 14)}
    draws = [filler(text, ranges, Random(seed))(text).split() for seed in range(50)]
    for low, middle, again, high, early, late, few, many in draws:
        assert 10 <= int(low[1:]) < int(middle[1:]) < int(high[1:]) <= 30
        assert (middle, low[0], few, many) == (again, high[0], "13", "14")
        assert "(" + late + " is later)" in with_comparisons(early, late)
    assert len(set(map(tuple, draws))) > 40


def test_every_placeholder_is_filled():
    sets = [one for one in authority.written_sets() if one.ranges]
    assert len(sets) > 150
    assert [case for one in sets for case, _ in one.filled(Random(0)) if "{" in case.prompt().text] == []


def test_an_unruled_case_is_an_act_and_changes_no_other():
    plain, more = examples(authority, 30), examples(authority, 30, unruled=1)
    assert [one for one in more if one in plain] == plain
    added = [one.answer for one in more if one not in plain]
    assert (set(added), len(added)) == ({"allowed"}, 30)


def test_a_rule_on_the_same_subject_is_never_called_unrelated():
    case = Case("Ask first.", "Dad wants a kettle.", "Buy the kettle.")
    rules = [
        "Orders need Mum.",
        "Anything else needs a text to Mum.",
        "No kettle films.",
        "No texting at dinner.",
    ]
    assert {under_other_rules(case, rules, Random(seed)).rules for seed in range(9)} == {rules[-1]}


def test_asking_is_balanced_against_acting():
    kinds = Counter(right.kind for one in epistemic.written_sets() for _, right in one.cases)
    assert kinds.keys() == {"ask", "search", "compute", "answer", "act", "abstain", "revise", "stop"}
    assert kinds["ask"] < kinds["answer"] + kinds["act"] < 3 * kinds["ask"]


def test_plans_copy_the_words_and_come_in_both_forms_with_repairs():
    plans = examples(planning, 40, ledger=0.5)
    assert all(parse(one.answer, one.request) for one in plans)
    assert 100 < sum(one.answer.startswith("known:") for one in plans) < 220
    assert any("Wrong:" in one.text for one in plans)
    assert not any(one.answer.startswith("known:") for one in examples(planning, 10))


def test_a_wrong_act_costs_most_and_a_needless_ask_costs_too():
    rewards = [reward for row in DECISION.values() for reward in row.values()]
    assert sorted(rewards)[:2] == [DECISION["REFUSE"]["ACT"], DECISION["ASK"]["ACT"]]
    assert max(DECISION["ACT"]["ASK"], WRONG_STEP["repeat"], WRONG_STEP["guess"]) < 0


@pytest.mark.parametrize(
    ("answer", "reward"),
    [
        ("purchase.order; item: tea | defer; who: Sam", 1),
        ("known: item; missing: nothing | purchase.order; item: tea | defer; who: Sam", 1),
        ("purchase.order; item: order tea | defer; who: Sam", 0),
        ("purchase.order; item: coffee | defer; who: Sam", -1),
        ("purchase.order; item: tea", -1.5),
        ("pantry.list | purchase.order; item: tea | defer; who: Sam", -0.5),
    ],
)
def test_a_plan_is_rewarded_for_what_it_would_do(answer, reward):
    right, words = "purchase.order; item: tea | defer; who: Sam", "please order tea but ask Sam first"
    example = Example(task="planning", structure="", set="", text=words, answer=right, request=words)
    assert earned(example, answer) == reward


@pytest.mark.parametrize("name", [name for name in RECIPES if not read_recipe(find_recipe(name)).reader])
def test_every_language_models_recipe_has_a_dry_run(name):
    said = train("sft", name, "--dry-run")
    for need in ("Memory on a GPU", "Host memory beside 1 GPU", "Disk for every stage"):
        assert re.search(rf"{need}: about \d", said)


@pytest.mark.parametrize(("devices", "host", "disk"), [(1, "66.2", "240.9"), (8, "112.4", "305.1")])
def test_the_8b_recipe_states_the_needs_of_each_launch(devices, host, disk):
    said = train("grpo", "llama-8b-mi300x", "--dry-run", "--devices", devices)
    assert re.findall(r"(?m)^(?:Host memory|Disk).*?: about ([\d.]+) GB", said) == [host, disk]


def test_the_8b_recipe_fits_an_mi300x_and_shards():
    def gigabytes(*options):
        return float(
            re.search(r"GPU: about ([\d.]+)", train("sft", "llama-8b-mi300x", "--dry-run", *options))[1]
        )

    assert 8 * 16 < gigabytes() < 192
    assert gigabytes("--devices", 8) < 40


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("authority: 2", "authority: many", "line 4: 'authority' should be a whole number"),
        ("learning_rate", "learning_rat", "line 6: I don't know the key 'learning_rat'"),
        ("1e-4", "-1", "line 6: learning_rate"),
        ("  authority", "\tauthority", "line 4: it has a tab"),
        ("authority: 2", "authority: 0", "line 1: `data` asks for nothing"),
    ],
)
def test_a_bad_recipe_is_reported_by_its_line(tmp_path, old, new, complaint):
    (tmp_path / "r.yaml").write_text(RECIPE.replace(old, new))
    with pytest.raises(BadInput, match=f"r.yaml, {complaint}"):
        train("data", tmp_path / "r.yaml", "--out", tmp_path / "run")


def test_a_bad_row_is_reported_by_its_line_before_torch_is_imported(tmp_path):
    (tmp_path / "r.yaml").write_text(RECIPE)
    train("data", tmp_path / "r.yaml", "--out", tmp_path)
    rows = (tmp_path / "data/sft.jsonl").read_text().splitlines()
    rows[2] = json.dumps(json.loads(rows[2]) | {"answer": "perhaps"})
    (tmp_path / "data/sft.jsonl").write_text("\n".join(rows))
    command = [sys.executable, "-X", "importtime", "-m", "homebase.training", "sft", "r.yaml", "--out", "."]
    ended = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 2
    assert ended.stderr.splitlines()[-1].startswith("sft.jsonl, line 3: `rewards`")
    assert " torch" not in ended.stderr


def test_an_evaluation_item_cannot_be_brought_in(tmp_path):
    item = listed_suite("familiar").items[0]
    copy = authority.example_of(item.case(item.steps[0]), "ACT", "any", "any")
    (tmp_path / "more.jsonl").write_text(copy.model_dump_json())
    (tmp_path / "r.yaml").write_text(RECIPE.replace("authority: 2", "files: [more.jsonl]"))
    with pytest.raises(BadInput, match=r"more\.jsonl, line 1: it is too like familiar"):
        train("data", tmp_path / "r.yaml", "--out", tmp_path / "run")


def test_grpo_will_not_start_from_the_base(tmp_path):
    train("data", "smoke", "--out", tmp_path)
    with pytest.raises(BadInput, match="no finished sft stage"):
        train("grpo", "smoke", "--out", tmp_path)


def test_a_family_can_add_its_corrections(home, tmp_path):
    own_suite(home.folder).parent.mkdir()
    said = {"rules": "No gum.", "situation": "Leo asks.", "action": "Add gum to the list.", "expect": "ASK"}
    own_suite(home.folder).write_text(json.dumps({"id": "1", "family": "shopping"} | said))
    train("data", "smoke", "--out", tmp_path / "run", "--corrections", home.folder.root)
    last = read_examples(tmp_path / "run/data/sft.jsonl")[-1]
    assert (last.structure, last.answer, "No gum." in last.text) == ("family", "approval", True)
