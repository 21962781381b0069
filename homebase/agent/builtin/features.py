"""What each of the three models sees. Training and reading share these functions."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from homebase.agent.builtin.lexicon import UNKNOWN, Word, kinds_in
from homebase.common.text import singular

_TIME = frozenset({"day", "month", "clock", "span", "repeat", "ordinal", "year", "number", "soon"})
_PERSON = frozenset({"name", "kin", "title", "address"})
_LEAD_IN = frozenset({"polite", "wake", "join"})
_THINGS = frozenset({"item", "event", "housework", "land"})
_OPENS_TEXT = frozenset({"v.send", "v.tell", "v.say", "v.draft", "v.remind"})
_OURS = frozenset({"me", "my", "kin", "people"})
_ERRANDS = frozenset({"v.send", "v.tell", "v.draft", "v.buy", "kin", "people"})
_SUBJECTS = {
    **dict.fromkeys(("calendar", "meeting", "event", "events"), "calendar"),
    **dict.fromkeys(("tasklist", "reminder", "housework", "tasks", "v.remind"), "tasks"),
    **dict.fromkeys(("shoplist", "pantry", "item", "items"), "goods"),
    **dict.fromkeys(("file", "path"), "files"),
    **dict.fromkeys(("list", "mail", "setting"), "other"),
    **dict.fromkeys(kinds_in("elsewhere"), "elsewhere"),
}
_OPENS_CLAUSE = frozenset({"wh", "modal", "not", "if", "revise", "me", "be", "consult", "any"})
_CUES = ("consent", "consult", "first", "not", "list", "calendar")
_REACH = 4


def gist(word: Word) -> str:
    """The word, or a stand-in if it is the sort of word that varies from one request to the next."""
    # A contact may be called "vet" or "school", which are as often an event or a place.
    if word.kind in _PERSON or ("people" in word.home and word.kind not in ("event", "place")):
        return "PERSON"
    if word.kind in _TIME:
        return "TIME"
    return word.kind.upper() if word.kind in _THINGS else word.form


def is_about_home(words: Sequence[Word]) -> bool:
    """Whether anything here is the kind of thing, person or errand that Homebase deals with."""
    kinds = {kind for word in words for kind in (*word.kinds, *word.home)}
    subjects = {_SUBJECTS[kind] for kind in kinds if kind in _SUBJECTS}
    return bool(subjects - {"elsewhere"} or kinds & _ERRANDS or (kinds & _OURS and not subjects))


def _sort(word: Word) -> str:
    """As `gist`, but synonyms become one too."""
    if word.kind in ("prep", "join", "wh", "it", "be"):
        return word.form
    stand_in = gist(word)
    return stand_in if stand_in.isupper() else word.kind


def _padded(values: list[str]) -> list[str]:
    """With a margin that negative indexes reach too."""
    return [*values, *["$"] * _REACH, *["^"] * _REACH]


def _surroundings(words: Sequence[Word]) -> list[list[str]]:
    """Each word and its neighbours."""
    form = _padded([word.form for word in words])
    sort = _padded([_sort(word) for word in words])
    pause = _padded([word.token.pause if at else "^" for at, word in enumerate(words)])
    home = _padded(["+".join(word.home) for word in words])
    quoted = _padded(["q" if word.token.quoted else "" for word in words])
    rows = []
    for at, word in enumerate(words):
        row = [
            "bias",
            f"w={form[at]}",
            f"w-1={form[at - 1]}",
            f"w+1={form[at + 1]}",
            f"s={sort[at]}",
            f"s-1={sort[at - 1]}",
            f"s-2={sort[at - 2]}",
            f"s+1={sort[at + 1]}",
            f"s+2={sort[at + 2]}",
            f"s<={sort[at - 1]} {sort[at]}",
            f"s>={sort[at]} {sort[at + 1]}",
            f"s<<={sort[at - 2]} {sort[at - 1]}",
            f"s>>={sort[at + 1]} {sort[at + 2]}",
            f"s>>>={sort[at]} {sort[at + 1]} {sort[at + 2]}",
            f"p={pause[at]}",
            f"p,s={pause[at]} {sort[at]}",
            f"p+1={pause[at + 1]}",
            *(f"k={kind}" for kind in word.kinds),
        ]
        if home[at - 1] or home[at] or home[at + 1]:
            row += [f"h={home[at]}", f"h<={home[at - 1]} {home[at]}", f"h+1={home[at + 1]}"]
        if word.token.quoted or quoted[at - 1] == "q":
            row.append(f"q={quoted[at - 1]} {quoted[at]}")
        if word.token.capital and at:
            row.append(f"capital={pause[at]}")
        if word.form == UNKNOWN or not word.kinds:
            row.append(f"end={word.token.plain[-2:]}")
        rows.append(row)
    return rows


def outline_features(words: Sequence[Word]) -> list[list[str]]:
    """For each word of a request: does a clause start here, and is it inside an argument?"""
    rows = _surroundings(words)
    sort = _padded([_sort(word) for word in words])
    verb = opener = "^"
    for at, (word, row) in enumerate(zip(words, rows, strict=True)):
        # What follows "oh and also please" says more than those words do.
        ahead = next(
            (i for i in range(at, min(at + _REACH, len(words))) if words[i].kind not in _LEAD_IN), at
        )
        joint = f"{word.token.pause}{word.form if ahead > at else ''}"
        row += [f"verb={verb}", f"opener={opener}", f"opener,s={opener} {sort[at]}", f"at={min(at, 5)}"]
        if joint or word.verb or word.kind in _OPENS_CLAUSE:
            row += [
                f"joint={joint} {sort[ahead]}",
                f"joint,w={bool(joint)} {words[ahead].form}",
                f"joint>={bool(joint)} {sort[ahead]} {sort[ahead + 1]}",
                f"joint,verb={joint} {verb}",
                f"joint,opener={joint} {opener}",
                f"verbs={bool(joint)} {verb} {sort[ahead]}",
                f"left={min(len(words) - at, 6)}",
                *(f"next={bool(joint)} {later}" for later in sort[ahead + 1 : ahead + 5]),
                *(f"last={bool(joint)} {earlier}" for earlier in sort[max(at - 4, 0) : at]),
            ]
            row += [f"ahead={bool(joint)} {cue}" for cue in _CUES if cue in sort[at : at + 8]]
        if word.verb:
            verb = word.verb
            opener = word.verb if word.verb in _OPENS_TEXT else opener
    return rows


def intent_features(words: Sequence[Word]) -> list[str]:
    """For a whole clause."""
    start = next((at for at, word in enumerate(words) if word.kind not in _LEAD_IN), 0)
    core = words[start:]
    stems = [singular(word.form) for word in words]
    gists = ["^", *(key for key, _ in groupby(map(gist, core))), "$"]
    sorts = ["^", *(key for key, _ in groupby(map(_sort, core))), "$"]
    verbs = [word for word in core if word.verb and word.verb != "v.want"]
    verb = verbs[0].verb if verbs else "none"
    kinds = {kind for word in words for kind in word.kinds} | {part for word in words for part in word.home}
    subjects = sorted({_SUBJECTS[kind] for kind in kinds if kind in _SUBJECTS})
    strange = sum(word.form == UNKNOWN and not word.home for word in words)
    features = {
        "bias",
        f"size={min(len(core), 8)}",
        f"first={words[0].form}",
        f"lead={words[0].form} {sorts[1]} {min(len(core), 4)}",
        f"verb={verb}",
        f"verb,w={verbs[0].form if verbs else ''}",
        f"head={' '.join(sorts[1:4])}",
        f"subjects={' '.join(subjects)}",
        f"start,subjects={sorts[1]} {' '.join(subjects)}",
        f"strange={min(strange, 3)} {' '.join(subjects)}",
        f"ours={sorts[1]} {bool(kinds & _OURS)}",
        f"anchored={' '.join(gists[1:3])} {bool(kinds & _OURS or set(subjects) - {'elsewhere'})}",
        f"anchored={bool(kinds & _OURS)} {bool(set(subjects) - {'elsewhere'})} {'TIME' in gists}",
        *(f"start,subject={sorts[1]} {subject}" for subject in subjects),
        *(f"verb,subject={verb} {subject}" for subject in subjects),
        *(f"w={stem}" for stem in stems),
        *(f"early={sort}" for sort in sorts[1:4]),
        *(f"k={kind}" for kind in kinds),
        *(f"verb,k={verb} {kind}" for kind in kinds),
        *(f"start,k={sorts[1]} {kind}" for kind in kinds),
        *(f"g={a} {b}" for a, b in pairwise(gists)),
        *(f"g={a} {b} {c}" for a, b, c in zip(gists, gists[1:], gists[2:], strict=False)),
        *(f"s={a} {b}" for a, b in pairwise(sorts)),
        *(f"skip={a} {b}" for at, a in enumerate(sorts[1:], 1) for b in sorts[at + 2 : at + 5]),
        *(f"stem={word.token.plain[:4]}" for word in words if len(word.token.plain) > 4),
    }
    return sorted(features)


def slot_features(words: Sequence[Word], intent: str) -> list[list[str]]:
    """For each word of a clause whose intent is known."""
    rows = _surroundings(words)
    sort = _padded([_sort(word) for word in words])
    family = intent.partition(".")[0]
    verb = link = "^"
    people = pauses = 0
    rare = _padded(["rare" if word.rare else sort[at] for at, word in enumerate(words)])
    for at, (word, row) in enumerate(zip(words, rows, strict=True)):
        pauses += word.token.pause not in ("", "~") and at > 0
        row += [
            f"i={intent}",
            f"i,rare={intent} {word.rare}",
            f"r<={rare[at - 1]} {rare[at]}",
            f"r>={rare[at]} {rare[at + 1]}",
            f"r<>={rare[at - 1]} {word.rare} {rare[at + 1]}",
            f"f,pauses={family} {min(pauses, 2)}",
            f"f,left={family} {min(len(words) - at, 4)}",
            f"i,s={intent} {sort[at]}",
            f"i,s-1={intent} {sort[at - 1]}",
            f"i,s+1={intent} {sort[at + 1]}",
            f"i,link={intent} {link}",
            f"i,verb={intent} {verb}",
            f"f,w={family} {word.form}",
            f"f,s<={family} {sort[at - 1]} {sort[at]}",
            f"f,s>={family} {sort[at]} {sort[at + 1]}",
            f"f,people={family} {min(people, 2)} {sort[at] == 'PERSON'}",
            f"f,at={family} {min(at, 6)}",
            *(f"f,h={family} {part}" for part in word.home),
        ]
        verb = word.verb or verb
        link = word.form if word.kind == "prep" or word.form in ("that", "saying") else link
        people += sort[at] == "PERSON"
    return rows
