"""Which notes start out private. Nobody thinks to hide a PIN while jotting it down."""

from itertools import pairwise

from homebase.storage.note_words import CODE, vocabulary, words_in

_ACCOUNT = vocabulary("ssn socialsecurity iban routing cvv")
# A child needs these to get online, in at the door and through the school day.
_EVERYDAY = vocabulary(
    "wifi internet garage door gate locker bike lunch library school pool zip postal area dress color paint"
)
_NEVER_EVERYDAY = vocabulary("safe gun bank debit credit screen screentime parental parent admin cabinet")


def mentions_a_code(text: str) -> bool:
    words = words_in(text)
    pairs = {first + second for first, second in pairwise(words)}
    is_a_card = "card" in words and not _NEVER_EVERYDAY.isdisjoint(words)
    return is_a_card or not (CODE | _ACCOUNT).isdisjoint({*words, *pairs})


def starts_private(text: str, *, by_an_adult: bool) -> bool:
    """Any code of a child's is kept from the other children. An adult's is, unless children use it."""
    words = words_in(text)
    is_everyday = not _EVERYDAY.isdisjoint(words) and _NEVER_EVERYDAY.isdisjoint(words)
    return mentions_a_code(text) and not (by_an_adult and is_everyday)
