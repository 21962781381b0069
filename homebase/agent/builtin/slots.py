"""Finding a clause's arguments, once its intent is known."""

import re
from collections.abc import Sequence
from itertools import pairwise

from homebase.agent.builtin.crf import Crf
from homebase.agent.builtin.features import gist, slot_features
from homebase.agent.builtin.intents import role_of, slot_for
from homebase.agent.builtin.lexicon import UNKNOWN, Word
from homebase.agent.labels import CHANGES, SLOTS

Slots = tuple[tuple[str, range], ...]

_FAINT = 0.1  # evidence that will do for the slot that a change is about
_NAMING = ("item", "name")
_SUBJECTS = frozenset(
    {"i", "im", "we", "weve", "he", "hes", "she", "shes", "they", "theyre", "its", "theres"}
)
_MODIFIERS = frozenset({UNKNOWN, "item", "event", "housework", "pet"})
# Words that follow an item and are no part of its name.
_ASIDE = re.compile(
    r"asap|too|again|tho(ugh)?|lol|haha|ugh|any\w+|already|online|urgent|back|gone|gets|goes|pl[eiaz]+[sz]e?"
    r"|\w{3,}ly|\w{3,}ed"
)


def find_slots(tagger: Crf, words: Sequence[Word], intent: str) -> Slots:
    """Each slot with the positions of its words."""
    if not SLOTS[intent]:
        return ()
    labels = _labels(tagger, words, intent)
    _skip_phrasal_verb(words, labels)
    _complete_names(words, labels)
    if intent in CHANGES:
        _complete_items(words, labels)
    _skip_after_all(words, labels)
    if "body" in SLOTS[intent]:
        _complete_errand(words, labels)
        _complete_group(words, labels)
        _free_possessive(words, labels)
        _close_quotation(words, labels)
    elif intent in CHANGES:
        _drop_reason(words, labels, role_of(CHANGES[intent][0]))
    if "who" in SLOTS[intent]:
        _find_company(words, labels)
    if intent == "calendar.add":
        _complete_title(words, labels)
    if intent == "task.add":
        _find_due_day(words, labels)
        _complete_question(words, labels)
    slots: list[tuple[str, range]] = []
    for at, (before, label) in enumerate(pairwise(("O", *labels))):
        if slot := slot_for(intent, label[2:]):
            goes_on = label[0] == "I" and label[2:] == before[2:]
            slots.append((slot, range(slots.pop()[1].start if goes_on else at, at + 1)))
    return tuple(slots)


def _labels(tagger: Crf, words: Sequence[Word], intent: str) -> list[str]:
    """B-role, I-role or O for each word, using only the roles that the intent has."""
    rows = slot_features(words, intent)
    roles = [role_of(slot) for slot in SLOTS[intent]]
    main = roles[0]
    labels = tagger.tag(rows)
    for at, label in enumerate(labels):
        if label[2:] not in roles:
            # Words that name something, in a way that this intent has no slot for, name its subject.
            labels[at] = label[:2] + main if label[2:] in _NAMING else "O"
    if intent not in CHANGES or any(label[2:] == main for label in labels):
        return labels
    evidence = [chances[f"B-{main}"] + chances[f"I-{main}"] for chances in tagger.chances(rows)]
    enough = max(_FAINT, max(evidence) / 2)
    return [
        f"I-{main}" if label == "O" and chance > enough else label
        for label, chance in zip(labels, evidence, strict=True)
    ]


def _skip_phrasal_verb(words: Sequence[Word], labels: list[str]) -> None:
    """ "Take off" is not an item, but what follows it is."""
    for at, (word, following) in enumerate(pairwise(words)):
        if labels[at][2:] == "item" and word.kind == word.verb and following.form == "off":
            labels[at : at + 2] = "O", "O"
            if not any(label[2:] == "item" for label in labels):
                labels[at + 2 :] = ["I-item"] * (len(words) - at - 2)


def _complete_names(words: Sequence[Word], labels: list[str]) -> None:
    """Keep "brother-in-law" and "rye bread" whole."""
    for at in range(1, len(words)):
        before, word = words[at - 1], words[at]
        # A clause's first word is more often a verb that nobody taught us than part of a name.
        modifies = at > 1 and not word.token.pause and {before.kind, word.kind} <= _MODIFIERS
        if word.token.pause == "~" and labels[at - 1][2:] in (*_NAMING, "to", "who"):
            labels[at] = f"I-{labels[at - 1][2:]}"
        elif (modifies or word.token.pause == "~") and labels[at - 1] == "O" and labels[at][2:] in _NAMING:
            labels[at - 1], labels[at] = f"B-{labels[at][2:]}", f"I-{labels[at][2:]}"


def _complete_items(words: Sequence[Word], labels: list[str]) -> None:
    """Keep "lime cordial" whole, and "rice cakes" too in a list that has commas to part its items."""
    items = [word for word, label in zip(words, labels, strict=True) if label[2:] == "item"]
    has_commas = any(word.token.pause == "," for word in items[1:])
    for at, word in enumerate(words[1:], 1):
        if labels[at - 1][2:] != "item" or word.token.pause:
            continue
        last = all(
            one.token.pause or one.kind in ("join", "prep", "polite", "money") or gist(one) == "TIME"
            for one in words[at + 1 : at + 2]
        )
        # Spelling correction takes a word that it does not know ("ale") for one that it does ("able").
        strange = (word.rare or word.form != word.token.plain) and word.token.plain.isalpha()
        noun = all(kind.startswith("does.") or kind in ("item", "unit", "gadget") for kind in word.kinds)
        left_out = labels[at] == "O" and strange and noun and not _ASIDE.fullmatch(word.token.plain)
        plural_before = words[at - 1].token.plain.endswith("s")
        if last and (left_out or (labels[at] == "B-item" and has_commas and not plural_before)):
            labels[at] = "I-item"


def _skip_after_all(words: Sequence[Word], labels: list[str]) -> None:
    """ "Friday after all" is not "the Friday after"."""
    for at, (word, following) in enumerate(pairwise(words)):
        if (word.form, following.form) == ("after", "all") and labels[at][2:] in ("when", "from"):
            goes_on = any(one.form in ("the", "of") for one in words[at + 2 : at + 3])
            if not goes_on:
                labels[at : at + 2] = "O", "O"


def _complete_errand(words: Sequence[Word], labels: list[str]) -> None:
    """In "tell Sam to cancel piano", the verb is for Sam and starts the body."""
    for at in range(2, len(words)):
        after_recipient = labels[at - 2][2:] == "to" and words[at - 1].form == "to"
        if after_recipient and labels[at] == "O" and words[at].verb not in (None, "v.say", "v.tell"):
            labels[at:] = ["I-text"] * (len(words) - at)
            return


def _complete_group(words: Sequence[Word], labels: list[str]) -> None:
    """In "tell both kids it's late", a recipient cannot end at "both"."""
    for at in range(1, len(words) - 1):
        cut_short = labels[at - 1][2:] == "to" and words[at - 1].kind in ("all", "number", "the", "my")
        if (
            cut_short
            and words[at].kind in ("kin", "number")
            and "kin" in (words[at].kind, words[at + 1].kind)
        ):
            labels[at] = "I-to"


def _free_possessive(words: Sequence[Word], labels: list[str]) -> None:
    """In "tell Sam Mia's bus is late", Mia is what the message is about."""
    for at in range(1, len(words) - 1):
        token = words[at].token
        owns = token.plain.endswith("s") and token.end - token.start > len(token.plain)
        named = any(labels[i][2:] == "to" and gist(words[i]) == "PERSON" for i in range(at))
        if owns and labels[at][2:] == "to" and labels[at + 1][2:] == "text" and named:
            labels[at : at + 2] = "B-text", "I-text"


def _close_quotation(words: Sequence[Word], labels: list[str]) -> None:
    """A body in quotation marks ends with them, and a time after that says when to send it."""
    body = [at for at, label in enumerate(labels) if label[2:] == "text"]
    after = [at for at in body if not words[at].token.quoted]
    timed = all(gist(words[at]) in ("TIME", "at", "on", "in", "this") for at in after)
    if after and timed and words[body[0]].token.quoted:
        for at in after:
            labels[at] = "I-when"


def _drop_reason(words: Sequence[Word], labels: list[str], main: str) -> None:
    """In "drop the rice, we have heaps", a new subject after the command's object starts its reason."""
    first = next((at for at, label in enumerate(labels) if label[2:] == main), len(words))
    if not any(word.verb not in (None, "v.want") for word in words[:first]):
        return
    last_join = max((at for at, word in enumerate(words) if word.kind == "join"), default=0)
    for at in range(first + 1, len(words) - 1):
        opens = words[at].kind == "because" or words[at].form in _SUBJECTS
        opens |= (
            main == "item" and words[at].form == "from" and at > last_join
        )  # a shop or a list, not another item
        goes_on = any(word.verb == "v.want" or word.kind == "join" for word in words[at - 1 : at + 3])
        if labels[at] == "O" and opens and not goes_on:
            labels[at:] = ["O" if label[2:] in (main, "quantity") else label for label in labels[at:]]
            return


def _find_company(words: Sequence[Word], labels: list[str]) -> None:
    """In "tea with Marge Friday", a name that nothing here knows is no part of the date."""
    for at in range(1, len(words)):
        unknown = words[at].form != words[at].token.plain and words[at].token.plain.isalpha()
        if words[at - 1].form == "with" and labels[at][2:] == "when" and unknown:
            labels[at] = "B-who"


def _complete_title(words: Sequence[Word], labels: list[str]) -> None:
    """In "add pick up Leo's bike to the calendar", all that is added is the title."""
    start = next((at + 1 for at, word in enumerate(words) if word.verb == "v.add"), len(words))
    for end in range(start + 1, len(words) - 2):
        if words[end].form in ("to", "on", "onto", "in") and words[end + 2].kind == "calendar":
            named = [at for at in range(start, end) if labels[at][2:] == "name"]
            if named and all(label[2:] in ("", "name") for label in labels[start:end]):
                is_errand = words[start].verb and named[0] == start + 2 and words[start + 1].kind == "prep"
                first = start if is_errand else named[0]
                last = next((at for at in range(named[-1] + 1, end) if _ends_a_title(words[at])), end)
                labels[first:last] = ["B-name", *["I-name"] * (last - first - 1)]
            return


def _ends_a_title(word: Word) -> bool:
    return word.kind in ("prep", "polite") or word.form == "as" or bool(_ASIDE.fullmatch(word.token.plain))


def _complete_question(words: Sequence[Word], labels: list[str]) -> None:
    """ "Decide whether to sell the bike" is one task, and selling the bike is none."""
    for at in range(1, len(words) - 1):
        asks = words[at - 1].form == "whether" or words[at - 1].kind == "wh"
        if asks and words[at].form == "to" and labels[at - 1][2:] == labels[at + 1][2:] == "name":
            labels[at : at + 2] = "I-name", "I-name"


def _find_due_day(words: Sequence[Word], labels: list[str]) -> None:
    """In "remind me wensday to pay", the stray word says when. The date grammar reads it, or asks."""
    for at in range(2, len(words) - 1):
        between = words[at - 2].verb == "v.remind" and words[at + 1].form == "to"
        stray = labels[at] == "O" and not words[at].kinds and words[at].form not in ("just", "how")
        if between and stray and not _ASIDE.fullmatch(words[at].token.plain):
            labels[at] = "B-when"
