"""A language model as planner.

    words.py      the request as a model sees it, and where in it each value and clause lies
    form.py       the one text form of a plan: writing it, and reading it back
    grammar.py    that form as GBNF
    prompts.py    what the model is asked
    planner.py    asking, checking, and one retry
    blend.py      which words go to the model, and how far it is believed

All but the last two are pure functions, which training shares.
"""

from homebase.agent.modelled.form import Malformed, parse, written
from homebase.agent.modelled.grammar import grammar
from homebase.agent.modelled.planner import ModelPlanner
from homebase.agent.modelled.prompts import long_prompt, repair_prompt, short_prompt

__all__ = [
    "Malformed",
    "ModelPlanner",
    "grammar",
    "long_prompt",
    "parse",
    "repair_prompt",
    "short_prompt",
    "written",
]
