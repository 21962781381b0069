"""Wordings that make a request depend on somebody's say."""

from collections.abc import Iterator
from dataclasses import replace

from homebase.agent.builtin.backstop.cues import HARMLESS
from homebase.agent.builtin.backstop.speech import PERSON, Found, Speech, wording
from homebase.agent.builtin.backstop.verbs import is_fresh_command
from homebase.agent.builtin.intents import FREE_TEXT
from homebase.agent.builtin.reading import Part, Reading
from homebase.agent.labels import CHANGES, READS

_MOST_DOUBT = 0.3  # with this much chance of a deferral, by the outline, a change is unsure
_LONGEST = 8  # words that may trail a deferral and still belong to it

_IT = r"(?:(?:it|that|this|them|those|these|the idea|things) )?"
_GAP = r"(?:\S+ ){0,3}?"
_IF = (
    r"(?:if|once|when|after|provided|providing|assuming|(?:as|so) long as|as soon as|unless|until|till?"
    r"|whether|make sure|making sure|on condition|on the condition|depending on|depends on"
    r"|should) (?:that |what |whether )?"
)
_CONTENT = (
    r"(?:ok|fine|cool|good|happy|alright|all right|on board|onboard|game|keen|down|up for|comfortable"
    r"|willing|agreeable|in favou?r|in agreement|for it|into it|sure)"
)
_AGREES = (
    r"(?:agree[sd]?|agreeing|approve[sd]?|approving|okays|oks|okayed|okd|consent(?:s|ed)?|confirm(?:s|ed)?"
    r"|sign(?:s|ed|ing)? (?:it )?off|green ?light(?:s|ed)?|objects?|veto(?:es)?|minds?|disagrees?|allows?"
    r"|permits?|authori[sz]es?|weigh(?:s|ed)? in|decide[sd]?|accepts?|clears it|blesses|concurs?"
    r"|(?:says?|said|saying|thinks?) (?:yes|yeah|so|no|go|otherwise|to|(?:i|we|you) (?:can|may)"
    rf"|{_GAP}{_CONTENT})"
    r"|(?:lets?|tells?) (?:me|us|you)|wants? (?:to|it|that|them|one|some)|likes? (?:it|that|the idea)"
    r"|says(?= $)|thinks|(?:has|have) (?:no|an?|any) (?:problem|objections?|issue|say|look)|had a (?:look"
    r"|say)|(?:has )?seen it|sees it)"
)
_CONSENT = (
    r"(?:ok|approval|permission|blessing|go ahead|sign off|signoff|say so|consent|thumbs up|green light|nod"
    r"|agreement|confirmation|buy in|input|opinion|thoughts|yes|all clear|clearance"
    r"|authori[sz]ation|veto|verdict"
    r"|(?:final|last) (?:say|word|call))"
)
_CONSULT = (
    r"(?:(?:double )?check|confirm|clear|ok|verify|run|talk|speak|chat|discuss|square|touch base|float"
    r"|bounce)"
    rf"(?:\w?ing|ed)? {_IT}(?:in |over |first )?(?:with|by|past|to|off) "
)
_ASK = r"(?:ask|asking|asked|consult|consulting|loop in|sound out|hear from|hear back from|heard from) "
_FIRST = r"(?:first|1st|beforehand|before|prior) "


def _who(number: int, stranger: bool = False) -> str:
    """A person; where the wording leaves no doubt, also a name that nothing here knows."""
    unknown = r"|(?!(?:i|we|you|it|its|that|thats|this|not|possible) )[a-z]+ " if stranger else ""
    return f"(?P<who{number}>{PERSON}{unknown})"


_DEFERRAL = wording(
    # if Sam agrees; once Sam is on board; when Sam gives the nod
    rf"{_IF}{_who(1)}{_GAP}(?:{_AGREES}|{_CONTENT}(?= with| about| it| too| first| $)|{_CONSENT}) ",
    rf"{_IF}{_who(2)}(?:is |are |s )?{_CONTENT} ",
    rf"{_IF}{_who(3, stranger=True)}(?:agrees|approves|okays|oks|objects|signs off|says (?:yes|ok|so)) ",
    # if that works for Sam
    rf"{_IF}{_GAP}(?:{_CONTENT} (?:with|by)|works? for|suits|approved by|cleared (?:with|by)) {_who(4)}",
    # check with Sam first; first ask Sam; but ask Sam; after asking Sam
    rf"(?:{_CONSULT}|{_ASK}){_who(5, stranger=True)}(?:(?:about|on) {_GAP})?{_FIRST}",
    rf"(?:but|first|after|once|without|until|till) {_GAP}(?:{_CONSULT}|{_ASK}){_who(6)}(?!to (?!ok"
    r"|approve|confirm))",
    rf"(?:run|clear|ok|square|confirm|check) (?:it|that|this) (?:by|past|with) {_who(7)}",
    rf"(?:{_CONSULT}|{_ASK}){_who(8)}(?:(?:though |tho |please )?$|(?:(?:if|whether|that) (?:its"
    r"|thats|it is|that is|this is) "
    rf"{_CONTENT} (?!to |if |for )|(?:if|whether) (?:he|she|they) {_AGREES} $|for {_GAP}{_CONSENT} "
    rf"|to {_AGREES} {_IT}(?:first )?$))",
    # with Sam's blessing; a yes from Sam
    r"(?:get|getting|got to get|with|without|needs?|requires?|pending|upon|on|awaiting|(?:wait"
    r"|waiting) (?:for|on)"
    rf"|subject to|after|have|want) {_who(9)}(?:s )?{_CONSENT} (?!slip|form|email|number|message|text)",
    rf"(?:get|with|needs?|requires?|pending|wait for|subject to|after|{_IF[:-1]}) {_GAP}{_CONSENT} "
    rf"(?:from|of|by) {_who(10)}",
    # Sam has to agree; let Sam decide; it's up to Sam
    rf"{_who(11)}(?:(?:still|will|would|also) )?(?:has to|have to|needs? to|must|should|gets? to"
    r"|has got to|gotta"
    rf"|ought to) (?:probably )?(?:{_AGREES}|ok|be {_CONTENT}|be (?:asked|consulted)|(?:give|get"
    rf"|have) {_GAP}(?:say|{_CONSENT})) "
    rf"{_IT}(?=$|{_FIRST}|though |but |on |with |to (?:it|this|that) |too )",
    rf"(?:let|have|get|need|want|like|wait (?:for|on)) {_who(12)}(?:to )?(?:{_AGREES}|ok) {_IT}(?=$"
    rf"|{_FIRST}|on )",
    rf"{_who(13)}(?:gets|has|have|get) (?:the|a) (?:say|{_CONSENT}) (?!slip|form)",
    rf"(?:its|thats|is|this is|leave (?:it|that)) (?:up to {_who(14)}|{_who(15)}(?:call|decision|choice) )",
    rf"{_who(17)}(?:willing|permitting|decides|to (?:approve|confirm|decide)) (?:{_IT}|though )$",
    rf"give {_who(18)}a (?:say|chance to (?:{_AGREES}|say no)) ",
    rf"see what {_who(16)}(?:thinks?|says?) ",
)
_LEAD = frozenset(
    {"but", "and", "only", "just", "please", "though", "oh", "wait", "actually", "not", "first", "also"}
    | {"see", "check", "do", "it", "this", "that", "its"}
)
# "Don't send it until Sam agrees" withholds nothing of its own.
_NOT_UNTIL = wording(
    r"^(?:(?:but|and|just|please) )*(?:not|(?:dont|do not) \S+ (?:it|that|this|them|anything)"
    r"|hold off|wait) (?:\S+ ){1,2}$"
)
_ABOUT_THE_WORLD = wording(
    r"^(?:(?:but|and|only) )*(?:if|unless) (?:$|(?:it|its|theyre|there|theres|we|i) (?!ok |say ))"
)
_WAIVED = wording(r"(?:no need to|dont (?:need|have) to|dont bother|dont|neednt|already) $")
_INSTRUCTED = wording(r"(?:to|should|must|can you|could you|please|will|ill|me|gotta) $")

# Talk of consent that has been given, or that is not about this request.
_SETTLED = wording(
    r"(?:\S+ ){1,2}(?:already |has |have )*(?:agreed|approved|okayed|signed off|said (?:yes"
    r"|ok))(?: \S+){0,2} $",
    rf"^(?:since |because |and )?{PERSON}(?:says (?:yes|ok|so)|is {_CONTENT} with) ",
    r"permission (?:slips?|forms?) ",
)
_QUESTIONING = wording(rf"(?:{_CONSULT}|{_ASK}){PERSON}(?!to )")
# "Text Sam and ask him what he wants": the asking is the message.
_AND_ASK = wording(r"(?:and|to) ask (?:him|her|them) (?!first |before |$)")
_THEN = wording(r"^(?:and |only )?(?:then|if so|if yes|if (?:he|she|they)|after that) ")
_HINT = wording(
    rf"(?:{_CONSULT}|{_ASK}){PERSON}",
    rf"{PERSON}(?:s )?(?:call|decision|say|opinion|input|ok|yes|nod) (?:$|though |first )",
    rf"(?<!check )(?<!see )(?:if|unless|until|till?|once|pending|not before|wait (?:for|on)) {PERSON}",
    rf"(?:after|when|as soon as) (?!he |she |they ){PERSON}(?:has )?\S+(?:s|ed) {_IT}$",
    rf"up to {PERSON}",
    rf"{PERSON}{_GAP}first (?:$|though )",
)


def deferrals(speech: Speech, parts: list[Part]) -> Iterator[Part]:
    """A `defer` clause for each deferral that the models missed, or found without its person."""
    if not any(part.intent in CHANGES for part in parts):
        return
    owner = {at: part for part in parts for at in part.span}
    for phrase in speech.phrases:
        for found in speech.find(_DEFERRAL, phrase):
            part, span = owner[found.who.start], _whole_clause(speech, found.span, phrase)
            if speech.find(_NOT_UNTIL, range(phrase.start, found.span.start + 1)) and phrase.start:
                span = range(phrase.start, span.stop)
            elif part.intent == "withhold" or (part.intent == "defer" and part.slots):
                continue
            others = any(one.intent in CHANGES and set(one.span) - set(span) for one in parts)
            if others and not _is_passed_on(speech, part, found, phrase):
                yield Part(span, "defer", (("who", found.who),))


def _whole_clause(speech: Speech, cue: range, phrase: range) -> range:
    """The cue with its "but only", and with what trails it up to the next command."""
    start, stop = cue.start, cue.stop
    while start > phrase.start and speech.words[start - 1].form in _LEAD - _objects(speech, phrase):
        start -= 1
    while stop < min(phrase.stop, cue.stop + _LONGEST) and not is_fresh_command(speech, stop):
        stop += 1
    # With no command in sight, a leading condition may run straight into a request without a verb.
    leads = start == 0 and phrase.stop == len(speech.words)
    return range(start, cue.stop if leads and stop == phrase.stop else stop)


def _objects(speech: Speech, phrase: range) -> set[str]:
    """In "order it if Sam agrees", "it" is the request's; in "but only do it if", the condition's."""
    return set() if speech.words[phrase.start].form in _LEAD else {"it", "this", "that", "do"}


def _is_passed_on(speech: Speech, part: Part, found: Found, phrase: range) -> bool:
    """Whether the words are someone else's to act on: "tell Mia to ask Dad first".

    A condition that closes a message ("tell Mia she can go if Dad agrees") may be for either.
    It is taken as a deferral, which is right both ways: the message goes once he has agreed.
    """
    start, lead = found.span.start, range(phrase.start, found.span.start)
    if speech.words[start].token.quoted or speech.find(_WAIVED, lead):
        return True
    if part.slot_at(found.span[-1]) == "to" and phrase.stop < part.span.stop:  # "ask Sam: is it on?"
        return speech.words[phrase.stop].kind != "join"
    for slot, span in part.slots:
        if slot in (*FREE_TEXT, "title") and span.start - 1 <= start < span.stop:
            opens = start <= span.start and (slot != "title" or part.intent.startswith("task."))
            return (opens and start > part.span.start) or bool(speech.find(_INSTRUCTED, lead))
    return False


def without_mere_conditions(speech: Speech, parts: list[Part]) -> list[Part]:
    """ "If it rains" is nobody's to approve. As a remark, it still makes the change beside it unsure."""

    def is_mere(part: Part) -> bool:
        someone = any(
            speech.is_person(at) or speech.words[at].kind in ("consent", "consult") for at in part.span
        )
        polite = speech.covered(HARMLESS, part.span).issuperset(part.span)  # "if you don't mind"
        return polite or (bool(speech.find(_ABOUT_THE_WORLD, part.span)) and not someone)

    return [Part(part.span, "remark") if part.intent == "defer" and is_mere(part) else part for part in parts]


def doubt_stray_consent(speech: Speech, reading: Reading, parts: list[Part]) -> list[Part]:
    """Make changes unsure when there are signs of a deferral that could not be made out."""
    deferred = any(part.intent == "defer" for part in parts)
    doubted: set[int] = set()
    for number, part in enumerate(parts):
        if _hints_at_consent(speech, reading, part):
            # Beside a deferral that was understood, a hint is most likely more of the same.
            doubted |= set(range(len(parts))) if not deferred else _far_from_deferral(parts, number)
    return [
        replace(part, sure=False) if number in doubted and part.intent in CHANGES else part
        for number, part in enumerate(parts)
    ]


def _far_from_deferral(parts: list[Part], number: int) -> set[int]:
    near = range(max(number - 1, 0), min(number + 2, len(parts)))
    return set() if any(parts[at].intent == "defer" for at in near) else set(near)


def _asks_ahead(speech: Speech, part: Part) -> bool:
    """ "Ask Sam whether we can afford it, then order it" waits on his answer."""
    after = range(part.span.stop, min(part.span.stop + 3, len(speech.words)))
    return bool(speech.find(_QUESTIONING, part.span) and speech.find(_THEN, after))


def _hints_at_consent(speech: Speech, reading: Reading, part: Part) -> bool:
    if part.intent in ("withhold", "defer"):
        return False
    if _asks_ahead(speech, part):
        return True
    relayed = speech.covered(_AND_ASK, part.span) if part.intent.startswith("message.") else set()
    telling = () if part.intent in READS else set(part.span) - speech.covered(HARMLESS, part.span) - relayed
    if any(reading.mood(at, "defer") > _MOST_DOUBT for at in telling):
        return True
    texts = (*FREE_TEXT, "topic", *(("title",) if part.intent.startswith("task.") else ()))
    hidden = speech.covered(_SETTLED, part.span) | {at for at in part.span if part.slot_at(at) in texts}
    if part.intent.startswith("message."):  # "check with Sam whether he can drive" is the message itself
        first = next((span.stop for slot, span in part.slots if slot == "to"), part.span.start)
        hidden |= set(range(part.span.start, first + 1)) | relayed
    named = {at for at in part.span if part.slot_at(at) in ("title", "event", "path")}
    kinds = {speech.words[at].kind for at in part.span if at not in hidden | named}
    hints = (found for phrase in speech.phrases_in(part.span) for found in speech.find(_HINT, phrase, hidden))
    return bool(kinds & {"consent", "consult"}) or any(hints)
