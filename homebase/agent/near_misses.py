"""Catching what a rule's words miss: "slumber party" under a rule about sleepovers. It only tightens.

Code works out whether a rule would apply if its word were there. The model says only what a word means.
"""

from dataclasses import replace
from itertools import islice

from homebase.authority.facts import Requirement
from homebase.authority.steps import Step
from homebase.common.text import listed, shorten
from homebase.gate.assessing.assessor import Assessor
from homebase.gate.context import HomeContext
from homebase.gate.house_rules import HouseRules
from homebase.llm.model import Model, Prompt

MOST_QUESTIONS = 6  # for one step; each takes seconds
_MOST_WORDS = 4  # of one rule
# Both were chosen on the near misses in evals/. The model leans towards yes.
_COUNTS_AS, _GOES_AGAINST = 0.7, 0.8
_PATIENCE = 3  # times a judgment's deadline, as the first question has the examples to read too
_SUBJECTS = ("body", "new_title", "title", "item", "dish", "what", "text")
_AVOIDS = "Parent: {}\nIs “{}” what the parent wants to avoid?"
_EXAMPLES = (
    ("Go easy on salty food", "pretzels", "yes"),
    ("Go easy on salty food", "bananas", "no"),
    ("Let's not brag in messages", "The game starts at six", "no"),
    ("Let's not brag in messages", "I'm way smarter than you", "yes"),
    ("Noisy jobs can wait while the baby naps", "Fold the towels", "no"),
    ("Noisy jobs can wait while the baby naps", "Drill the shelves", "yes"),
)
# The same for both questions, so that a runtime reads it once.
_INSTRUCTIONS = "Answer with one word: yes or no." + "".join(
    f"\n\n{_AVOIDS.format(guidance, said)} {answer}" for guidance, said, answer in _EXAMPLES
)


def _chance_of_yes(model: Model, question: str, seconds: float | None) -> float:
    return model.weigh(
        Prompt(_INSTRUCTIONS, question), ("yes", "no"), seconds=seconds and seconds * _PATIENCE
    )[0]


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
        thing, kind = f"“{shorten(said, 80)}”", listed(phrases[:_MOST_WORDS], "or")
        if _chance_of_yes(model, f"Does {thing} count as {kind}?", seconds) > _COUNTS_AS:
            forbidden = (Requirement(context.adults, "any", rule) for rule in more.prohibitions)
            found += [
                replace(need, because=f"The model takes {thing} to count as {kind}. {need.because}")
                for need in (*more.requirements, *forbidden)
            ]
    return found


def is_about(model: Model, guidance: str, step: Step, seconds: float | None) -> bool:
    """It is shown the step's own words alone: with the whole summary, it answers at random."""
    said = next((step.args[name] for name in _SUBJECTS if step.args.get(name)), step.summary)
    question = _AVOIDS.format(shorten(guidance, 200), shorten(str(said), 160))
    return _chance_of_yes(model, question, seconds) > _GOES_AGAINST
