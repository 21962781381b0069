"""Finding the changes and requests that some words are about, as one person may see them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise

from homebase.actions.undo import UNDO
from homebase.authority.steps import Step
from homebase.catalogue import CATALOGUE
from homebase.common.matching import SAME, keywords, likeness, words_of
from homebase.common.text import fold, stems
from homebase.storage.log import Entry
from homebase.storage.note_words import ASKING, vocabulary
from homebase.storage.secret_words import texts_in
from homebase.storage.secrets import things_made_by
from homebase.visibility.view import View

_LOOKED_AT = 400  # entries, for each way of narrowing them down
_MOST_WORDS = 8
_ABOUT_THE_LOG = ASKING | vocabulary(
    "request ask asked asking yes no ok okay okayed approve approved approval answer answered permission "
    "add added move moved change changed remove removed off up getting going through yet someone anyone "
    "monday tuesday wednesday thursday friday saturday sunday"
)
_OWN = re.compile(r"\b(?:my|me|i)\b")

Found = tuple[Entry, Step | None]  # a change that a sync brought in has no step


def history(query: str, view: View, most: int) -> tuple[list[Found], bool]:
    """Newest first, and whether they have every word. With no query, the asker's own requests come first."""
    words = _telling(query)
    names = {word for one in view.household.people for word in words_of(" ".join((one.name, *one.aliases)))}
    subject = [word for word in words if word not in names]  # "did Dad okay the zoo" may have been Mom's yes
    is_own = not query or _OWN.search(fold(query))
    ways = [(words, True)] * bool(is_own and view.person) + [(words, False)]
    ways += [(subject, False)] * (words != subject != [])
    for wanted, own in ways:
        if found := list(islice(_matching(wanted, view, own=own), most)):
            return found, True
    # "The furnace thing" may be "Furnace service". The longest word is the likeliest to tell it apart.
    for word in sorted(subject, key=len, reverse=True)[:3] if subject[1:] else ():
        if not _domains_called(word) and (found := list(islice(_matching([word], view), most))):
            return found, False
    return [], False


def _telling(query: str) -> list[str]:
    """The words that say what it is about. "Chore" does, by its domain; "list" only when it stands alone."""
    said = (word for word in words_of(query) if word in keywords(query) or _domains_called(word))
    words = [word for word in dict.fromkeys(said) if word not in _ABOUT_THE_LOG][:_MOST_WORDS]
    return [word for word in words if word != "list"] or words


def _matching(words: Sequence[str], view: View, *, own: bool = False) -> Iterator[Found]:
    # The index holds words as they were written, and a stem's last letter may not be theirs.
    literal = (word for word in words if word not in SAME and not _domains_called(word))
    hints = " ".join(word[:4].removesuffix("i") for word in literal)
    entries = view.store.log.newest_first(words=hints, person=view.person if own else None)
    seen = set()
    for entry in islice((one for one in entries if one.kind in ("outcome", "sync")), _LOOKED_AT):
        if entry.kind == "sync":
            if view.person in view.household.adults and view.sees_whole_calendar and words:
                yield from ((line, None) for line in _synced(entry) if _has_all(words, line))
        elif entry.step not in seen and _is_news(entry) and _has_all(words, entry):
            seen.add(entry.step)
            step = view.store.steps.get(entry.step or "")
            if _may_be_told(step, view) and (step.verdict == "ask" or not own or words):
                yield entry, step


def _synced(entry: Entry) -> list[Entry]:
    """One sync's changes, each as an entry of its own."""
    changes = (entry.args or {}).get("changes") or [entry.summary]
    return [replace(entry, summary=change, args=None) for change in changes]


def _is_news(entry: Entry) -> bool:
    """An undo is told with the step that it undid, and a look-up only if it needed a yes."""
    action = CATALOGUE.get(entry.action or "")
    return bool(
        action and entry.summary and action is not UNDO and (action.changes or entry.verdict == "ask")
    )


@lru_cache(maxsize=256)
def _domains_called(word: str) -> set[str]:
    domains = {action.domain for action in CATALOGUE.values()}
    return {one.name for one in domains if word in stems(f"{one.name} {one.called} {one.spoken_of_as}")}


def _has_all(words: Sequence[str], entry: Entry) -> bool:
    written = words_of(" ".join(texts_in([entry.summary, entry.args, entry.person, entry.decided_by])))
    terms = {*written, *(first + second for first, second in pairwise(written))}
    domain = (entry.action or "").partition(".")[0]
    return all(
        word in terms or any(likeness(word, term) for term in terms) or domain in _domains_called(word)
        for word in words
    )


def _may_be_told(step: Step, view: View) -> bool:
    """A child hears of their own requests, and of changes that they can see for themselves."""
    if step.replaced_by or step.outcome == "incomplete" or not view.shows_step(step):
        return False
    domain = step.declared.domain
    things = [step.args.get(domain.pointer or ""), *(key.partition(" ")[2] for key in things_made_by(step))]
    if any(view.is_secret(domain, thing) for thing in things):  # it has been made a secret since
        return False
    if step.involves(view.person):
        return True
    was_seen = view.person in view.household.adults or step.outcome in ("done", "undone")
    return was_seen and view.may_read_words(" ".join(texts_in([step.summary, step.args])), step.person)
