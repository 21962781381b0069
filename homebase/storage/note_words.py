"""The words by which a note is found, so that a question need not use the note's own."""

import re
from functools import lru_cache

from homebase.common.matching import words_of
from homebase.common.text import fold

MEDICINE, UNNAMED_DOSE, FIGURE = "~medicine", "~dose", "~figure"  # what a note holds, whatever its words


def vocabulary(words: str) -> frozenset[str]:
    return frozenset(words_of(words))


CODE = vocabulary("code passcode password pw pwd passphrase pin combo combination login")
SIZE = vocabulary("size small medium large xs xl xxl")
NUMBER = vocabulary("number num phone cell mobile tel telephone")
_DRUGS = [
    *map(vocabulary, ("tylenol acetaminophen paracetamol calpol panadol", "ibuprofen motrin advil nurofen")),
    *map(vocabulary, ("benadryl diphenhydramine", "zyrtec cetirizine", "claritin loratadine")),
    *map(vocabulary, ("amoxicillin amox antibiotic penicillin", "inhaler albuterol ventolin puffer")),
    *map(vocabulary, ("aspirin", "melatonin", "insulin", "epipen")),
]
_ANY_MEDICINE = vocabulary("medicine medication med meds dose dosage")
_DOSE = _ANY_MEDICINE | vocabulary("ml mg tsp teaspoon tablet pill capsule puff chewable syrup")
_ALIKE = [
    *(CODE, SIZE, NUMBER),
    *(drug | {UNNAMED_DOSE} for drug in _DRUGS),  # "gave Leo 10ml" may have been the very one
    *map(
        vocabulary,
        (
            "wifi internet wireless",
            "allergy allergic intolerant intolerance",
            "shoe sneaker trainer",
            "pants trousers jeans",
            "shirt tshirt tee",
            "coat jacket",
            "diaper nappy",
            "tire tyre",
            "temperature temp fever",
            "weight weigh weighed",
            "height tall",
            "birthday bday born birthdate dob",
            "favorite favourite fave fav",
            "color colour",
            "doctor pediatrician paediatrician gp",
            "address live",
            "tooth teeth",
            "plate licenseplate registration",
        ),
    ),
]
# A question has these whatever it is about.
ASKING = vocabulary(
    "i im me we us you he him she it they them is are was were be been am has have had having do does did "
    "will would can could should what whats when where wheres who which how why much many or if so as by "
    "about from there here again last latest recent recently current currently now new old any anything "
    "all some everything thing stuff bit note fact info information saved save say said tell told know "
    "remember keep kept get got give gave given take took taken taking wear wearing use need go goes put "
    "time name called kind type please today yesterday tonight morning before ever still just"
)
_INDEXED_LETTERS = 5  # so that "allergic" is found by "allergy"


@lru_cache(maxsize=2048)
def words_in(text: str) -> tuple[str, ...]:
    """Stems, with "Wi-Fi" as one word and "10ml" as two."""
    text = re.sub(r"\b(wi)[- ](fi)\b|\b(t|e)-(shirt|mail)", r"\1\2\3\4", fold(text))
    return tuple(words_of(re.sub(r"(?<=\d)(?=[a-z]{2})", " ", text)))


@lru_cache(maxsize=2048)
def terms_of(text: str) -> frozenset[str]:
    """A note's words, and the marks of what kind of fact it is."""
    words = set(words_in(text))
    named, dose = any(words & drug for drug in _DRUGS), bool(words & _DOSE)
    marks = {MEDICINE: named or dose, UNNAMED_DOSE: dose and not named, FIGURE: any(map(str.isdigit, text))}
    return frozenset(words | {mark for mark, holds in marks.items() if holds})


def meanings(word: str) -> frozenset[str]:
    """The terms of a note that answer to this word of a question."""
    if word in _ANY_MEDICINE:
        return frozenset({MEDICINE})
    return next((group for group in _ALIKE if word in group and word != UNNAMED_DOSE), frozenset({word}))


def index_key(term: str) -> str:
    return term.replace("~", "0")[:_INDEXED_LETTERS]
