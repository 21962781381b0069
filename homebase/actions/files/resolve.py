"""Resolving files: a path as typed, or the files that a description fits."""

import re

from homebase.actions.calendar import LIST_EVENTS
from homebase.actions.calendar.resolve.listing import list_events
from homebase.actions.resolving.context import Context, Gap, points_back, trimmed, which
from homebase.actions.resolving.conversation import Draft, Option
from homebase.authority.steps import Proposal
from homebase.common.matching import keywords, spelt_words, told_apart
from homebase.common.text import capitalised, clean, counted, fold

_TYPED_PATH = re.compile(r"[^\s\"“”]*[/\\][^\s\"“”]*|[^\s\"“”]+\.[A-Za-z][A-Za-z0-9]{1,3}\b")
_MANY = re.compile(r"\b(all|every\w*|folder|both|those|these|them|\w{3,}[^s']s)\b")
_WITHIN = r"(?:in|from|inside|under|out of|among)"
_ONE_FILE = (
    r"(?:photo|pic|picture|image|shot|screenshot|selfie|video|clip|scan|file|doc|document|pdf|receipt|note"
    r"|spreadsheet|form|copy|duplicate|one)"
)
# "The blurry one in the 2020 photos": the plural says where to look, not how many.
_ONE_WITHIN = re.compile(rf"(?i)(?!.*\b(?:all|every|each|both)\b).*?\b{_ONE_FILE} {_WITHIN} (.+)")
_NOT_IN_A_NEW_NAME = ("the", "a", "my", "our", "new", "note", "notes", "file", "called", "named")
_NOT_A_NAME = (
    r"(?i)\b(folder|directory|everything|called|named|whole|entire|taken|permanently|forever|for good)\b"
)


def _typed(words: str, context: Context) -> str | None:
    """The path in the words, if they hold one. A bare file name means the one file that has it."""
    whole = trimmed(words) if "." not in words[:1] else words
    match = _TYPED_PATH.search(words)
    if match is None:
        return None
    path = (whole if whole in context.files else match[0].rstrip(".,;:!?") or match[0]).removeprefix("files/")
    same = _meant_by(path, sorted(context.files.spelt_like(path)))
    return same[0] if len(same) == 1 and path not in context.files else path


def _meant_by(words: str, paths: list[str]) -> list[str]:
    """Files are often named without accents, so café may mean cafe.md. But bơ never means bò.md."""
    return told_apart(words, paths, str) or told_apart(fold(words), filter(str.isascii, paths), str)


def _described(draft: Draft, words: str, context: Context) -> list[str]:
    if "path" in draft.chosen:
        return list(draft.chosen["path"][-1:])
    if points_back(words):
        return context.focus.paths
    archived, words = "archive" in fold(words), re.sub(_NOT_A_NAME, " ", words)

    def closest(said: str, at_least: float) -> list[str]:
        found = context.files.closest(said, at_least=at_least, archived=archived)
        return _meant_by(said, sorted(found))

    personal = re.sub(r"(?i)\bmy\b", lambda my: context.person or my[0], words)
    if personal != words and (mine := closest(personal, 0.99)):
        return mine
    # Every word must fit before more than one file is touched: "photos from 2019" is not all photos.
    return closest(words, 0.75) or _only(closest(words, 0.6))


def _only(paths: list[str]) -> list[str]:
    return paths if len(paths) == 1 else []


def _one_of(paths: list[str]) -> Gap:
    return which("path", [Option(label=path, value=path) for path in paths])


def _descriptions(draft: Draft) -> list[str]:
    """The `path` slots, with a file and the place that it is in as one description."""
    said: list[str] = []
    for words in draft.every("path"):
        file = re.escape(re.sub(rf" {_WITHIN}$", "", said[-1])) if said else ""
        place = re.escape(re.sub(rf"^{_WITHIN} ", "", words))
        if said and (both := re.search(rf"{file} {_WITHIN} (?:the |my |our )?{place}", draft.text)):
            said[-1] = both[0]
        else:
            said.append(words)
    return said


def _out_of_bounds(words: str, draft: Draft, context: Context) -> str:
    """For words that fit no file in sight: a path made of them, if a rule would refuse to read it.

    The refusal then quotes only the asker, and is the same whether or not there is such a file.
    """
    view = context.lookup.view
    if draft.intent == "file.read" and keywords(words) and view.forbids_file(words):
        return words
    limit = " that you may read" if view.files_are_sifted else ""
    raise Gap("path", f"I can't find a file like “{words}”{limit}. Which one do you mean?")


def _existing(draft: Draft, context: Context, verb: str, *, several: bool) -> list[str]:
    unsaid = not draft.every("path") or (points_back(draft.get("path")) and not context.focus.paths)
    if unsaid and "path" not in draft.chosen:
        raise Gap("path", f"Which file should I {verb}?")
    paths = []
    for words in _descriptions(draft) or [""]:
        one = _ONE_WITHIN.fullmatch(words)
        typed = _typed(words, context)
        if one and typed and typed not in context.files and _TYPED_PATH.search(one[1]):
            typed = None  # only its folder was typed
        found = [typed] if typed else _described(draft, words, context)
        found = found or [_out_of_bounds(trimmed(words, "the|my|our|that"), draft, context)]
        if len(found) > 1 and not (several and not one and _MANY.search(fold(words))):
            raise _one_of(found)
        context.ledger.note(
            f"“{words}”", found[0] if len(found) == 1 else counted(len(found), "file"), "the files"
        )
        paths += found
    context.focus.paths = paths
    return paths


def find_files(draft: Draft, context: Context) -> list[Proposal]:
    query = trimmed(draft.get("query") or "", "the|my|our|any|all|a")
    return [context.propose("file.find", query=query or None)]


def read_file(draft: Draft, context: Context) -> list[Proposal]:
    if points_back(draft.get("path")) and not context.focus.paths and context.focus.event:
        draft.intent, draft.slots = LIST_EVENTS.name, {"query": ["it"]}  # "pull it up", of an event
        return list_events(draft, context)
    return [
        context.propose("file.read", path=path) for path in _existing(draft, context, "read", several=False)
    ]


def put_away(draft: Draft, context: Context) -> list[Proposal]:
    """Resolves `file.archive` and `file.delete`."""
    return [context.propose(draft.intent, paths=_existing(draft, context, "put away", several=True))]


def write_file(draft: Draft, context: Context) -> list[Proposal]:
    """Resolves `file.write` and `file.append`. Only "replace" or "overwrite" drops what a file holds."""
    words, text = draft.get("path") or "", clean(draft.get("text") or "").strip(" ,:")
    if text := capitalised(re.sub(r"(?i)^(that|saying)\s+", "", text).strip('"“”')):
        context.args["text"] = text
        context.ledger.note("Text", text, "you said")
    path = _typed(words, context)
    if path is None and (words or "path" in draft.chosen):
        found = [known for known in _described(draft, words, context) if known.endswith((".md", ".txt"))]
        if len(found) > 1 and keywords(words):
            raise _one_of(found)
        path = next(iter(_only(found)), None)
    if path is None or path.endswith("/"):
        kept = (word for word in spelt_words(re.sub("['’]", "", words)) if word not in _NOT_IN_A_NEW_NAME)
        name = "-".join(filter(None, (re.sub(r"[/<>|]", "-", word).strip("-") for word in kept)))
        path = f"{path}notes.md" if path else f"notes/{name[:60] or 'notes'}.md"
        context.ledger.assume("File", path, "naming a file")
    context.args["path"] = path
    context.focus.paths = [path]
    if not text:
        raise Gap("text", f"What should {path} say?")
    replacing = re.search(r"\b(replace|overwrite|rewrite|start over)\b", fold(draft.text))
    may_exist = path in context.files or not context.lookup.view.shows_file(path)
    return [context.propose("file.write", append=True if may_exist and not replacing else None)]
