"""From the words that were said about a message to the words that its reader gets."""

import re

from homebase.actions.messages.pronouns import QUOTED, as_read_by_them
from homebase.actions.resolving.context import Context
from homebase.actions.resolving.conversation import Draft
from homebase.common.text import capitalised, fold

_ASKING = re.compile(r"(?i)(?:to )?ask(?:ing)? (?:her |him |them )?(?=if |whether |wh\w+ |how )")
# "When it ends" needs a lead, and "when does it end" does not.
_INDIRECT = re.compile(
    r"(?i)(?:what|when|where|which|why|how)(?: time| day| much| many| long)?+ "
    r"(?!(?:is|are|do|does|did|can|will|should) )"
)
# "That" is a word of the message in "that movie was great".
_LEAD_IN = re.compile(
    r"^(?i:saying|that says)\s+(?:that\s+)?|^[Tt]hat\s+(?=[A-Z]|(?:i|we|you|s?he|they|it|the|my|our|his"
    r"|her|there)\b)"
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
            words = f"{opening} {as_read_by_them(rest[start.end() :], rest, draft, context)}".strip()
            return capitalised(
                context.proper_names(re.sub(r"^(\w[\w ]*? (?:on|for)) their ", r"\1 your ", words))
            )
    return None


def whole_body(draft: Draft) -> str:
    """The pieces of the body, each with the mark that ended it."""
    *pieces, last = draft.every("body") or [""]
    ends = (re.search(rf"{re.escape(piece)}[.,;!?]*", draft.text) for piece in pieces)
    return " ".join([*(end[0] if end else piece for end, piece in zip(ends, pieces, strict=True)), last])


def as_sentence(words: str, draft: Draft, context: Context) -> str:
    if quoted := re.fullmatch(r"""(?s)["“]([^"“”]+)["”][.!?]*|['‘](.+)['’][.!?]*""", words):
        return quoted[1] or quoted[2]
    said, typed = fold(draft.text), words
    before = said.partition(fold(words))[0]
    lead = before.split()[-1:]
    if before.endswith(('"', "“", " '")):
        return words
    if before.rstrip().endswith(":"):  # these are the very words
        return _tidied(words, context)
    words = _LEAD_IN.sub("", words) if lead not in (["that"], ["saying"]) else words
    if not re.search(r"\b(tell|ask|remind)\b", before):
        words = re.sub(r"(?i)^to say (that )?", "", words)
    if lead in (["if"], ["whether"]):
        words = f"{lead[0]} {words}"
    if question := _reported_question(words, before, said):
        in_person = draft.intent == "message.send_as" or re.search(r"(?i)\b(?:i|me|my)\b", question)
        words = f"{'I' if in_person else context.person or 'We'} would like to know {question}"
    elif words.lower().startswith("for ") and re.search(r"\bask (?:(?!to |tell )[\w.']+ ){1,3}$", before):
        asker = "I" if draft.intent == "message.send_as" else context.person or "We"
        words = f"{asker} would like {words[4:]}"
    elif not_to := re.match(r"(?i)not to |to not ", words):
        words = "Please do not " + words[not_to.end() :]
    elif words.lower().startswith("to ") or (
        lead == ["to"] and re.search(r"\b(tell|ask(ing)?|remind)\b", said)
    ):
        opening = "Please do not " if before.endswith("not to ") else "Please "
        words = opening + re.sub(r"(?i)^(to |please )+", "", words)
    return _tidied(as_read_by_them(words, typed, draft, context), context)


def _tidied(words: str, context: Context) -> str:
    def tidy(run: str) -> str:
        return re.sub(r"\bi\b(?!\.)", "I", context.proper_names(run))

    return capitalised("".join(run if at % 2 else tidy(run) for at, run in enumerate(QUOTED.split(words))))


def _reported_question(words: str, before: str, said: str) -> str | None:
    """ "If she can drive" or "when it ends", where that is what the recipient is to be asked."""
    # "Text Sam to ask if he is free" is Homebase's to ask; "tell Sam to ask if…" is Sam's.
    if not re.search(r"\b(tell|ask|remind)\b", before) and (asking := _ASKING.match(words)):
        before, words = f"{before}asking ", words[asking.end() :]
    if re.match(r"(?i)(if|whether)\b", words):
        return words if re.search(r"\b(ask(ing)?|wondering|see|check|find out)\b", said) else None
    asks = re.search(r"\basking (her |him |them )?$|\bask (?:(?!to |tell )[\w.']+ ){1,3}$", before)
    return words if asks and _INDIRECT.match(words) and not words.endswith("?") else None
