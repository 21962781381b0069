"""What a model is asked when it plans. A tuned checkpoint has learnt the short prompt and the repair."""

from functools import cache

from homebase.agent.labels import INTENTS, MODEL_SLOTS
from homebase.agent.modelled.form import steps_in
from homebase.agent.modelled.schema import as_json
from homebase.agent.modelled.words import shown
from homebase.common.text import shorten
from homebase.llm.model import Prompt

_TASK = (
    "Turn a request to a family's assistant into steps, in the order said, as JSON. "
    "Copy each value from the request, word for word, and leave out any that it does not give. The steps:"
)
# The actions describe themselves. Small talk needs no description.
_MEANINGS = {
    "goal": "handle someone's messages for a while",
    "defer": "someone must agree first",
    "withhold": "says not to do something",
    "retract": "never mind",
    "amend": "corrects the last request",
    "more": "the same for something else",
    "remember.keep": "some files are precious",
    "remember.late": "regrets late messages",
    "forget": "forget a remark",
    "recall": "what do you remember",
    "undo": "undo a step",
    "approvals": "what is waiting",
    "remark": "asks for nothing",
    "none": "anything else",
}
EXAMPLES = (
    (
        "put the vet on the calendar Thursday at 3 but check with my wife first",
        "calendar.add; title: the vet; when: Thursday at 3 | defer; who: my wife",
    ),
    ("what's the weather in Denver", "none"),
    (
        "we need eggs and rice, and tell dad I'm home",
        "shopping.add; item: eggs; item: rice | message.send; to: dad; body: I'm home",
    ),
    ("don't order the diapers yet", "withhold"),
    ("remind Leo to feed the dog tonight", "task.add; who: Leo; title: feed the dog; when: tonight"),
    ("anything on tomorrow?", "calendar.list; when: tomorrow"),
    ("play some jazz", "none"),
)


def short_prompt(request: str) -> Prompt:
    return Prompt("", f"Plan: {shown(request)}")


def long_prompt(request: str) -> Prompt:
    """For a model that was not tuned. The instructions never change, so a runtime can cache them."""
    return Prompt(_instructions(), _asking(request))


def repair_prompt(first: Prompt, answer: str, problem: str) -> Prompt:
    """`first` again, with the model's answer to it and what was wrong with that."""
    return Prompt(first.instructions, f"{first.text} Wrong: {shorten(answer, 200)} Why: {problem} Again:")


def _asking(request: str) -> str:
    return f"Request: {shown(request)}\nPlan:"


@cache
def _instructions() -> str:
    examples = (f"{_asking(request)} {as_json(steps_in(plan))}" for request, plan in EXAMPLES)
    return "\n".join([_TASK, *map(_described, MODEL_SLOTS), "", *examples])


def _described(intent: str) -> str:
    meaning = INTENTS[intent].means if intent in INTENTS else _MEANINGS.get(intent)
    slots = f" ({', '.join(MODEL_SLOTS[intent])})" if MODEL_SLOTS[intent] else ""
    return f"{intent}{slots}" + (f": {meaning}" if meaning else "")
