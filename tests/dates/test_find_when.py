"""Spotting date phrases in sentences. Brackets mark the expected spans."""

import pytest

from homebase.dates import find_when


@pytest.mark.parametrize(
    "marked",
    [
        "book the vet [Wednesday 10am]",
        "put piano on the calendar [for Thursday at 3] and tell Sam",
        "move [Friday's] lesson [to the 18th]",
        "swimming [every other Friday 4:15 to 5] at the Y",
        "remind me [in 20 minutes] to check the oven",
        "push the call [back half an hour], please",
        "the trip is [in May]",
        "soccer [sat 9am]",
        "dinner is [at 6]. [Tomorrow] we eat out",
        "add milk [tomorrow] 2 dozen eggs too",
        "dentist [Jan. 5 at 10 a.m.] with Leo",
        "may I add sun cream to the list",
        "the cat sat on the mat in the sun",
        "tell April and June that we march on",
        "we need 12 eggs and 2 to 3 onions",
        "the party is at 12 Elm Street",
        "read the first file",
        "email the 5th grade teacher and HR",
        "what is for dinner",
        "good morning",
        "I am home",
        "",
    ],
)
def test_spans(marked):
    text = marked.replace("[", "").replace("]", "")
    for start, end in reversed(find_when(text)):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    assert text == marked
