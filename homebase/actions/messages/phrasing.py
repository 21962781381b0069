"""From the words that were said about a message to the words that its reader gets."""

import re

from homebase.actions.resolving.context import Context
from homebase.actions.resolving.conversation import Draft
from homebase.common.text import capitalised, fold

_ASKING = re.compile(r"(?i)(?:to )?ask(?:ing)? (?:her |him |them )?(?=if |whether |wh\w+ |how )")
# "When it ends" needs a lead, and "when does it end" does not.
_INDIRECT = re.compile(
    r"(?i)(?:what|when|where|which|why|how)(?: time| day| much| many| long)?+ "
    r"(?!(?:is|are|do|does|did|can|will|should) )"
)
_A_PLACE = re.compile(
    r"(?i)(?:the |her |his )?(?:\w+ )?(?:school|preschool|daycare|nursery|office|clinic|club|camp)"
)
# Verbs that are themselves the message, each with what may follow it and how the message then opens.
_COURTESIES = (
    (r"thank", r"(?=for |$)", "Thank you"),
    (r"congratulate", r"(?=on |for |$)", "Congratulations"),
    (r"apologi[sz]e to", r"(?=for |about )", "Sorry"),
    (r"invite", r"(?=to |for |over )", "You're invited"),
    (r"wish", r"(?:an? )?(?=happy |merry |good )", ""),
    (r"wish", r"(?=luck)", "Good"),
)


def as_courtesy(draft: Draft, context: Context) -> str | None:
    """ "Thank Priya for driving" says "Thank you for driving"."""
    recipients = draft.every("to")
    if not recipients or recipients[-1] not in draft.text:
        return None
    lead = fold(draft.text.partition(recipients[0])[0])
    rest = draft.text.partition(recipients[-1])[2].strip(" .,")
    said = draft.get("body") or draft.get("topic") or ""
    rest = rest[: rest.find(said) + len(said)] if said in rest else rest  # what follows says when to send it
    for verb, sequel, opening in _COURTESIES:
        if re.search(rf"\b{verb}\s*$", lead) and (start := re.match(sequel, rest, re.IGNORECASE)):
            words = re.sub(r"^(on|for) (?:his|her|their) ", r"\1 your ", rest[start.end() :])
            return capitalised(context.proper_names(f"{opening} {words}".strip()))
    return None


def as_sentence(words: str, draft: Draft, context: Context) -> str:
    if words[0] in '"“' and words.rstrip(".!?")[-1:] in '"”':
        return words.rstrip(".!?")[1:-1] if words[-1] not in '"”' else words[1:-1]
    said = fold(draft.text)
    before = said.partition(fold(words))[0]
    lead = before.split()[-1:]
    words = re.sub(
        r"(?i)^(?:(?:saying|to say|say|that says)\s+|that\s+(?!is\b|was\b|sounds\b|works\b))+", "", words
    )
    if lead in (["if"], ["whether"]):
        words = f"{lead[0]} {words}"
    if question := _reported_question(words, before, said):
        asker = "I" if re.search(r"(?i)\b(?:i|me|my)\b", question) else context.person or "We"
        words = f"{asker} would like to know {question}"
    elif words.lower().startswith("not to "):
        words = "Please don't " + words[len("not to ") :]
    elif words.lower().startswith("to ") or (
        lead == ["to"] and re.search(r"\b(tell|ask(ing)?|remind)\b", said)
    ):
        words = "Please " + re.sub(r"(?i)^(to |please )+", "", words)
    words = _with_subject(words, draft, context)
    return capitalised(re.sub(r"\bi\b(?!\.)", "I", context.proper_names(words)))


def _reported_question(words: str, before: str, said: str) -> str | None:
    """ "If she can drive" or "when it ends", where that is what the recipient is to be asked."""
    # "Text Sam to ask if he is free" is Homebase's to ask; "tell Sam to ask if…" is Sam's.
    if not re.search(r"\b(tell|ask|remind)\b", before) and (asking := _ASKING.match(words)):
        before, words = f"{before}asking ", words[asking.end() :]
    if re.match(r"(?i)(if|whether) ", words):
        return words if re.search(r"\b(ask(ing)?|wondering|see|check|find out)\b", said) else None
    asks = re.search(r"\basking (her |him |them )?$|\bask (?:(?!to |tell )[\w.']+ ){1,3}$", before)
    return words if asks and _INDIRECT.match(words) and not words.endswith("?") else None


def _with_subject(words: str, draft: Draft, context: Context) -> str:
    """In "Mia is ill. Tell the school she's at home", the school needs her name and cannot be "she"."""
    pronoun = re.match(r"(?i)s?he\b", words)
    subject = re.match(r"(?:(?:[Ss]ince|[Bb]ecause) )?([^\W\d]+)(?:['’]s)? (?!and\b)", draft.text)
    if pronoun and subject and _A_PLACE.fullmatch(draft.get("to") or ""):
        names = (*(person.name for person in context.household.people), *context.household.pets)
        if fold(subject[1]) in (fold(name.split()[0]) for name in names):
            return subject[1] + words[pronoun.end() :]
    return words
