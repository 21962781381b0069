"""Catching what a rule's words miss: "slumber party" under a rule about sleepovers. It only tightens.

Code works out whether a rule would apply if its word were there. The model says only what a word means.
"""

from dataclasses import replace
from itertools import islice
from math import sqrt

from homebase.authority.facts import Requirement
from homebase.authority.steps import Step
from homebase.common.text import listed, one_line, shorten
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.gate.house_rules import HouseRules
from homebase.llm.json_question import JsonQuestion
from homebase.llm.model import Model, Nonsense, Prompt

MOST_QUESTIONS = 6  # for one step; each takes seconds
_MOST_WORDS = 4  # of one rule
_MOST_LETTERS = 60  # in the name of what a Guidance sentence is against
# Both were chosen on evals/near-misses-dev.jsonl. The model leans towards yes.
_COUNTS_AS, _GOES_AGAINST = 0.9, 0.8
_PATIENCE = 3  # times a judgment's deadline, as the first question has the examples to read too
_SUBJECTS = ("body", "new_title", "title", "item", "dish", "what", "text")
_COUNTS = "Does “{}” count as {}?"
_AVOIDS = "Parent: {}\nIs “{}” what the parent wants to avoid?"
# The same for both questions, so that a runtime reads them once.
_EXAMPLES = (
    (_COUNTS.format("salted pretzels", "salty food"), "yes"),
    (_COUNTS.format("salt dough craft kit", "salty food"), "no"),
    (_AVOIDS.format("Let's not brag in messages", "Great game, see you at six"), "no"),
    (_AVOIDS.format("Let's not brag in messages", "Great game, I was the best by far"), "yes"),
    (_COUNTS.format("Dust the shelves", "a noisy job"), "no"),
    (_COUNTS.format("Kit's cello lesson", "music"), "yes"),
    (_AVOIDS.format("Eggs give Kit a rash", "Leek omelette"), "yes"),
    (_AVOIDS.format("Eggs give Kit a rash", "Leek soup"), "no"),
)
_AVOIDED = JsonQuestion(
    "Name what the parent wants to avoid, in a few words.",
    "avoid",
    (
        ("Go easy on salty food", "salty food"),
        ("Let's not brag in messages", "bragging"),
        ("Kit can't swim until the stitches are out", "swimming"),
        ("Eggs give Kit a rash", "food with egg in it"),
        ("We like our holidays to be close to home", "a long trip"),
        ("Kit can have a phone at 14, not before", "a phone"),
        ("Keep Gran's illness to yourselves", "news of Gran's illness"),
    ),
)


def _chance_of_yes(model: Model, question: str, seconds: float | None) -> float:
    prompt = Prompt("Answer with one word: yes or no.", question, _EXAMPLES)
    return model.weigh(prompt, ("yes", "no"), seconds=seconds and seconds * _PATIENCE)[0]


def near_misses(model: Model, step: Step, context: HomeContext, seconds: float | None) -> list[Requirement]:
    """The yeses that such rules ask for. What one forbids is put to an adult, as the model may be wrong."""
    from homebase.authority.rules.conditions import Mentions

    clauses = (clause for rule in HouseRules(context).in_force() for clause in rule.clauses)
    atoms = dict.fromkeys(atom for clause in clauses for atom in clause.condition.atoms())
    words = [
        (atom.field, atom.phrases)
        for atom in atoms
        if isinstance(atom, Mentions) and atom.field in ("item", "title")
    ]
    found: list[Requirement] = []
    for said, phrases, more in islice(Assessor(context).findings_if_named(step, words), MOST_QUESTIONS):
        thing, kind = shorten(said, 80), listed(phrases[:_MOST_WORDS], "or")
        if _chance_of_yes(model, _COUNTS.format(thing, kind), seconds) > _COUNTS_AS:
            forbidden = (Requirement(context.adults, "any", rule) for rule in more.prohibitions)
            found += [
                replace(need, because=f"The model takes “{thing}” to count as {kind}. {need.because}")
                for need in (*more.requirements, *forbidden)
            ]
    return found


def is_about(model: Model, guidance: str, step: Step, avoided: dict[str, str], seconds: float | None) -> bool:
    """The odds of two questions are averaged, since either alone stops too many harmless steps.

    It is shown the step's own words alone: with the whole summary, it answers at random.
    `avoided` remembers what each sentence is against.
    """
    words = next((step.args[name] for name in _SUBJECTS if step.args.get(name)), step.summary)
    said, guidance = shorten(str(words), 160), shorten(guidance, 200)
    if guidance not in avoided:
        avoided[guidance] = _avoided(model, guidance, seconds)
    counts = _chance_of_yes(model, _COUNTS.format(said, avoided[guidance]), seconds)
    if counts < 0.5:  # as for most steps, which are then spared the second question
        return False
    avoids = _chance_of_yes(model, _AVOIDS.format(guidance, said), seconds)
    yes, no = sqrt(counts * avoids), sqrt((1 - counts) * (1 - avoids))
    return yes > _GOES_AGAINST * (yes + no)


def _avoided(model: Model, guidance: str, seconds: float | None) -> str:
    """What the sentence is against, such as "dairy"."""
    words = {"type": "string", "maxLength": _MOST_LETTERS}
    try:
        said = _AVOIDED.answer(model, guidance, words, seconds and seconds * _PATIENCE)
    except Nonsense:
        return guidance
    return shorten(one_line(str(said)), _MOST_LETTERS)
