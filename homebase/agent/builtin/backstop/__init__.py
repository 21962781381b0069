"""Plain code that keeps a change from going ahead against someone's word, whatever the models read.

The models find most refusals and deferrals. The backstop assumes that they found none: it reads the
words again, trusting neither the cuts between clauses nor the edges of slots. It can only do less:

    consent.py          "... if Sam agrees" becomes a `defer` clause that names Sam
    retractions.py      "... actually, never mind" becomes a `retract` clause
    second_thoughts.py  so does "... but skip the second one"
    reservations.py     a change that is negated, imagined, already made or kept for the speaker
                        is withheld where that is plain, and is otherwise marked unsure
    afterthoughts.py    a change is unsure if its speaker then turns aside or puts it off

An unsure change is put to the person as a question. That costs far less than a wrong action, so the
rules list the wordings that are harmless and doubt the rest. Words that are passed on or written down
("tell Sam not to order it") are left alone, but for an afterthought at their end.
"""

from collections.abc import Callable

from homebase.agent.builtin.backstop.afterthoughts import conditions, doubt_afterthoughts
from homebase.agent.builtin.backstop.consent import deferrals, doubt_stray_consent, without_mere_conditions
from homebase.agent.builtin.backstop.cutting import cut_out
from homebase.agent.builtin.backstop.reservations import heed_reservations
from homebase.agent.builtin.backstop.retractions import keep_unsent, retractions
from homebase.agent.builtin.backstop.second_thoughts import second_thoughts
from homebase.agent.builtin.backstop.speech import Speech
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.labels import CHANGES


def held_back(reading: Reading, parts: list[Part], understand: Callable[[range], Part]) -> list[Part]:
    """`parts`, less whatever the words hold back. `understand` reads what is left of a clause after a cut."""
    if not any(part.intent in CHANGES for part in parts):
        return parts
    speech = Speech(reading.words)
    parts = without_mere_conditions(speech, parts)
    for find in (deferrals, second_thoughts, retractions, conditions):
        parts = cut_out(parts, find(speech, parts), understand)
    parts = heed_reservations(speech, keep_unsent(speech, reading, parts))
    return doubt_stray_consent(speech, reading, doubt_afterthoughts(speech, parts))
