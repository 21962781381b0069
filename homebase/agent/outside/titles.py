"""What a dated sentence or row is about, in a few of its own words.

Each function takes text in which `HERE` stands for the day in question, and `GAP` for other days and times.
"""

import re

from homebase.common.text import capitalised, shorten

HERE, GAP = "¦", "¬"
_LONGEST = 70


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split()).replace('_', ' ')})"


_OCCASIONS = _any(
    "meeting meet conference concert recital performance show showcase play musical production rehearsal "
    "audition tryout try-out practice training game match "
    "scrimmage tournament final semifinal playoff race run "
    "walk hike trial contest competition championship bee "
    "derby party celebration ceremony graduation banquet "
    "dinner lunch luncheon breakfast brunch picnic potluck bbq barbecue cookout social dance prom sleepover "
    "playdate trip outing visit tour camp campout retreat "
    "fair festival carnival parade assembly rally auction "
    "fundraiser sale drive wash cleanup clean-up workshop class lesson session clinic orientation open_house "
    "night day week evening break holiday vacation recess dismissal release test testing exam quiz screening "
    "appointment appt checkup check-up cleaning physical vaccination vaccine booster shot consultation "
    "follow-up evaluation surgery fitting haircut grooming interview photo picture presentation exhibit "
    "exhibition expo gala reception service mass wedding shower reunion hunt club program check-in pickup "
    "pick-up flight reservation inspection delivery signup sign-up registration \\w+athon \\w+-a-thon 5k"
)
OCCASION = re.compile(rf"(?i)\b{_OCCASIONS}(?:e?s)?\b(?!['’]s)")
_PLACE = re.compile(
    r"(?i)\b(?:gym|gymnasium|library|cafeteria|auditorium|room|rm|classroom|hall|park|fields?|cent(?:er|re)|"
    r"church|pool|rink|stadium|arena|theat(?:er|re)|commons|court|office|campus|playground|blacktop|lot|zoom|"
    r"clubhouse|studio|pavilion|complex|(?:high|middle) school"
    r"|elementary|st|street|ave|avenue|rd|road|blvd)\b"
    r"(?! (?:trip|day|party|night|visit))"
)
_PEOPLE = _any("i we you he she they there it this that these those us let")
_HELPING = _any("is are was were will would be been has have had can could should must do does")
_SENTENCE = re.compile(
    rf"(?i)\b(?:{_HELPING}|i|we|you|they|it|please|join|come|don['’]?t|runs|starts|begins|takes|happens|returns|follows?)\b"
    r"|\w['’](?:ll|re|ve|m)\b"
)
_SMALL = _any(
    "a an the our your my his her their its this that these those some any each every all both another "
    "on at in for from to by with of about into during before after until through as than since "
    "and or but so then also if when where which who because while plus "
    "not no just now still already again very really only too here up out back ahead soon next last upcoming "
    "please hope like love want need get got go going come coming join see mark save remember forget don "
    "hold holding held host hosting having doing taking take "
    "takes make celebrate celebrates celebrating attend "
    "attending announce invite invited invites welcome "
    "excited happy pleased thrilled ready set lined planned "
    "planning scheduled booked confirmed confirm confirms "
    "moved rescheduled reminder starts start begins begin "
    "runs kicks happens returns falls follow follows miss add adding offering ll re ve s t m d"
)
_WORD = (
    rf"(?!(?:{_SMALL}|{_PEOPLE}|{_HELPING})(?![\w-]))[\w$#&][\w'’$#&/+-]*(?:(?<=\b[DMS][rst])\.|(?<=Mrs)\.)?"
)
_RUN = rf"{_WORD}(?: {_WORD}| (?:of|and) (?=(?-i:[A-Z])|school|year|season){_WORD})*"
_PHRASE = re.compile(
    rf"(?i)(?<![\w'’-])({_RUN})((?: (?:to|with|against|vs\.?|for|of)(?: the| our| an?)? {_RUN}| the {_RUN})?)"
)
_LEAD_IN = re.compile(
    r"(?i)^(?:\W|(?:and|also|then|so|but|plus|finally|lastly|next up|oh|fyi|ps|p\.s|ok|hi|hey|hello|please|"
    r"(?:hi|hey|hello) \w+(?=,)|looking ahead|as always"
    r"|this is|just|(?:as )?(?:a )?(?:quick |friendly |final )?"
    r"reminders?(?: that)?|remember(?: that| to)?|(?:don['’]?t|do not) (?:forget|miss)(?: that| to)?|"
    r"note(?: that)?|heads up|important|update|new|save the dates?|mark your calendars?|coming (?:up|soon)|"
    r"be sure to|make sure(?: to)?|(?:this|next) (?:year|week|month)['’]s|"
    r"(?:on|at|from|for|is|the|an?|our|your|my|that)(?= ))\b)+"
)
_TAIL = re.compile(
    rf"(?i)(?:[^\w)'’\"”]|(?<![\w'’-])(?:{_HELPING}|on|at|from|for|by|before|of|to|in|and|the|an?|this|which|until|"
    r"through|between|starting|beginning|starts|begins|due|no later than|please|is|all day|only|now)\b)+$"
)
_HAPPENS = (
    rf"(?:(?:{_HELPING}|now|still|also|all|officially) )*(?:{_HELPING}"
    r"|be \w+ed|held|set|scheduled|planned|booked|"
    r"confirmed|moved|moving|rescheduled|postponed|changed"
    r"|coming(?: up)?|back|happening|tak(?:es?|ing) place|"
    r"runs?|starts?|begins?|kicks? off|happens?|returns?|falls?|meets?|follows?)"
    rf"(?: (?:on|for|to|from|at|in|this|now|starting))*(?: ?[{HERE}{GAP}]|(?<= at| in) )"
)
_SUBJECT = re.compile(rf"(?i)^([^,]+?) {_HAPPENS}")
_HAPPENS_NEXT = re.compile(rf"(?i),? (?:(?:which|that) (?:\S+ )?)?{_HAPPENS}")
_INTRODUCED = re.compile(
    r"(?i)\b(?:(?:join \w+|invited?|invites? you|calendars?|date|time|ready|booked|scheduled|signed up|come|"
    r"welcome|out) (?:for|to|at)|host(?:s|ing)?|hold(?:s|ing)?|hav(?:e|ing)|has|celebrat\w+|attend(?:ing)?|"
    r"present(?:s|ing)?|plann(?:ing|ed)|scheduled|booked"
    r"|lined up|announce|doing|offering|starting|forget|miss|"
    r"go(?:ing)?(?: to| on)?|head(?:ing|ed)? to|there(?: will be| is|['’]s)|is)"
    r"(?: (?:an?|the|our|your|their|this|another|next|upcoming))* [\"“]?$"
)
_SOMEWHERE = re.compile(r"(?i)\b(?:at|in|from|with|by|outside|near)(?: the| our)? $")
_SOME_PEOPLE = re.compile(
    r"(?i)(?:^class|\b(?:students?|child|children|kid|girl|boy|famil(?:y|ies)|parent|grader|player|everyone|"
    r"team|troop|grade|year \d+|(?:grade|our|whole) class|pt[ao]|folk|friend))s?$"
)
_VAGUE = re.compile(
    rf"(?i)(?:(?:big|special|annual|first|new|fun|great) )?(?:{_PEOPLE}|event|date|time|day|night|week|"
    r"evening|fun|one|doors?|when|deadline|due|them|everything|everyone|all|details?|rsvp|)s?"
)
_NO_TITLE = re.compile(
    r"(?i)^\W*(?:dear|hi|hello|hey|good (?:morning|afternoon"
    r"|evening)|greetings|thanks?|from the|you['’]re invited|"
    r"save the date|mark your|what|subject|fyi)\b|\b(?:dates|events|calendar|schedule|reminders|upcoming|"
    r"coming up|ahead|news|newsletter|weekly|bulletin|announcements|updates?|details|information|info|"
    r"deadlines|checklist|families|parents|(?:this|next) (?:week|month))\b(?!['’]| (?:evening|night|day))"
)
_CONFIRMING = re.compile(
    r"(?i)^(?:\W*(?:re|fwd?|reminder|invitation|confirmed|confirmation|your)\b\W*)+"
    r"|\W*\b(?:is )?(?:confirmation|confirmed|reminder|details)\W*$"
)
_CELLS = re.compile(rf"[{HERE}{GAP}|·•;!()]|: | [-–—]+ |[–—]|  +|(?=, )")
_WHERE = re.compile(
    r"(?:\b(?:at|in)|@) (?:the |our )?((?:[A-Z\d][\w'’#&-]*(?:(?<=\bSt)\.)?(?: (?:of |the )*(?=[A-Z\d#]))?)+"
    rf"(?: (?i:{_PLACE.pattern[4:]}))?|(?i:(?:{_WORD} ){{0,2}}{_PLACE.pattern[4:]}(?: \d+)?))"
)

_DOING = _any(
    "return submit send bring pay complete fill sign turn hand drop order purchase buy register enroll apply "
    "rsvp reply respond confirm book reserve renew email "
    "let tell upload update donate pick choose select vote "
    "finish read get have make schedule notify contact call text venmo log review do"
)
_ORDER = re.compile(
    rf"(?i)(?:^\W*|[,:] |\b(?:please|pls|to|you|must|should|so|and|kindly|can|just)(?: also)? )({_DOING}\b.*)"
)
_OWED = re.compile(
    r"(?i)^(.+?),? (?:(?:is|are|will be|was) )?(?:(?:all|now|also|still) )?(?:due\b|"
    r"(?:must|should|needs? to|ha(?:s|ve) to|(?:is|are) to) be\b"
    r"|(?:is|are) (?:needed|required|accepted|payable)\b|"
    r"(?:can|may) be\b|(?:must|should) come\b)"
)
_WANTED = re.compile(
    r"(?i)\b(?:i|we)(?:['’](?:ll|d))?(?: \w+)?? (?:need|like|collecting|accepting) (?!to |you )(.+)"
)
_LAST_DAY = re.compile(
    r"(?i)\b(?:(?:last|final) (?:day|date|chance|call)|deadline|due date|cut-?off) (?:to|for) (.+)"
)
_POINTS_BACK = re.compile(r"(?i)\b(?:it|them|these|this|they|those|one)\b(?= (?:in|back|to|off)\b|$)")
_THING = re.compile(
    r"(?i)\b(?:form|slip|packet|fee|payment|money|order|application|waiver|report|project|essay|log|survey|"
    r"envelope|book|deposit|sheet|ticket|donation)s?\b"
)
_SAYS_NOTHING = re.compile(
    rf"(?i)\b(?:(?:to|with) (?-i:[A-Z])[\w. ]+|{_DOING}|{_SMALL}"
    rf"|{_PEOPLE}|do|me|them|know|online|cost|fee|amount|"
    r"balance|total|payment|forms?|money|registration|closes|ends|per|child|person)\b"
)


def is_sentence(text: str) -> bool:
    return bool(_SENTENCE.search(text))


def is_vague(title: str) -> bool:
    return bool(_VAGUE.fullmatch(title))


def tidy(words: str) -> str:
    words = " ".join(re.sub(f"[{HERE}{GAP}]", " ", words).split())
    words = _TAIL.sub(
        "", words[len(lead[0]) - lead[0].endswith("$") :] if (lead := _LEAD_IN.match(words)) else words
    )
    words = re.sub(r"\s*\([^)]*$|(?<![\w.])\)|\(\W*\)", "", words).strip()
    return capitalised(shorten(words.title().replace("'S", "'s") if _shouts(words) else words, _LONGEST))


def _shouts(words: str) -> bool:
    return words.isupper() and len(words) > 7


def as_heading(row: str) -> str:
    """The row as a title, if it is short and names something. "Upcoming events" and "Hi all," do not."""
    title = tidy(_CONFIRMING.sub("", row))
    fits = len(row.split()) <= 9 and not (is_sentence(title) or re.search(r"[,.?]$|: [$#\d]", row))
    return title if fits and not (_NO_TITLE.search(title) or _NO_TITLE.match(row) or is_vague(title)) else ""


def occasion_in(text: str) -> str:
    """The phrase that most likely names what happens: "field trip to the zoo". Empty if none stands out."""
    here = text.find(HERE) if HERE in text else len(text)
    ranked = [(_weight(one), -abs(one.end() - here), one[0]) for one in _PHRASE.finditer(text)]
    weight, _, words = max(ranked, default=(0, 0, ""))
    return tidy(words) if weight >= 3 else ""


def _weight(phrase: re.Match[str]) -> float:
    head, before, after = phrase[1], phrase.string[: phrase.start()], phrase.string[phrase.end() :]
    if _SOME_PEOPLE.search(head) or is_vague(phrase[0]):
        return 0
    is_an_occasion, is_somewhere = bool(OCCASION.search(head)), bool(_SOMEWHERE.search(before[-20:]))
    return (
        3 * (is_an_occasion and not is_vague(head))
        + 3 * (not is_somewhere and bool(_HAPPENS_NEXT.match(after)))
        + 2.5 * bool(_INTRODUCED.search(before[-50:]))
        + 1 * bool(re.search(r"[A-Z]\S+ [A-Z]", head))
        + 0.5 * (" " in phrase[0])
        - (0 if not is_somewhere else 0.5 if is_an_occasion and not _PLACE.search(head) else 2)
    )


def event_title(text: str) -> tuple[str, str]:
    """Its title, which is empty if the text names nothing, and its place."""
    label, colon, rest = text.partition(": ")
    if colon and is_sentence(rest) and HERE in rest and OCCASION.search(heading := as_heading(label)):
        return heading, _place_in(rest)
    if not is_sentence(_LEAD_IN.sub("", text)):
        return _of_a_row(text)
    text = re.sub(rf" ?\([^(){HERE}]*\)", "", text)
    title = _closing(text) or _subject(text) or occasion_in(text) or _gist(text)
    place = _place_in(text)
    return title, "" if place in title else place


def _subject(text: str) -> str:
    """Of "The book fair runs ¦"."""
    found = _SUBJECT.match(_LEAD_IN.sub("", re.split(rf"[:;!] (?=.*{HERE})", text)[-1]))
    subject = tidy(found[1]) if found else ""
    if is_sentence(subject) or len(subject.split()) > 8 or _SOME_PEOPLE.search(subject):
        return ""
    return _of_a_row(subject)[0] if OCCASION.search(subject) or not OCCASION.search(text) else ""


def _of_a_row(text: str) -> tuple[str, str]:
    """ "Talent Show, ¬ in the cafeteria" or "Grade 3: Zoo trip | Bus loop"."""
    names, place, is_open = list[str](), "", True
    for cell in _CELLS.split(text):
        words, is_aside = tidy(cell), cell.startswith(",") or not is_open
        if re.match(r"\W*(?:at|in|@) ", cell) and words:
            place = place or _place_in(cell) or words
        elif not words or (not names and (is_vague(words) or _NO_TITLE.search(words))):
            is_open = not names
        elif names and _PLACE.search(words) and not OCCASION.search(words):
            place = place or words
        elif not names or (len(names) < 2 and (not is_aside or _says_more(words, names[0]))):
            names.append(words)
    title = ": ".join(names)
    where = next(_WHERE.finditer(title), None)
    if where and where.end() == len(title):
        head = tidy(title[: where.start()])
        if OCCASION.search(head) and not is_vague(head):
            return head, place or where[1]
    return shorten(title, _LONGEST), place


def _says_more(words: str, title: str) -> bool:
    return words.lower() == "no school" or bool(OCCASION.search(words) and not OCCASION.search(title))


def _closing(text: str) -> str:
    """ "There will be no school" and "the center is closed" hold no phrase that names them."""
    if none := re.search(
        rf"(?i)\bno (?:school|daycare|{_OCCASIONS}(?:e?s)?)\b(?! (?:is|are|needed|req))", text
    ):
        return capitalised(none[0])
    shut = re.search(
        rf"(?i)\b({_RUN}|we)(?:['’]\w+| {_HELPING})* (closed|dismiss(?:ed|es)?(?: early)?)\b", text
    )
    return tidy(f"{shut[1]} {shut[2]}".lower().removeprefix("we ")) if shut else ""


def _gist(text: str) -> str:
    """With no known occasion in it: the part of the sentence beside the day, less who says so."""
    before, _, after = text.partition(HERE)
    sides = re.split(r"[,;:!] (?=.*\w{4})", before)[-1], re.split(r"(?<=\w)[,;!] ", after)[0]
    opening = (
        rf"(?i)^.*?\b(?:join (?:us|me)|invited|invites? you|host(?:ing)?|hold(?:ing)?|having|have|got|doing|"
        rf"celebrat\w+|there(?: will be| is|['’]s)|booked|scheduled)\b(?: to\b)?"
        rf"|^\W*(?:{_PEOPLE}\b(?:['’]\w+)?|{_HELPING}\b|also\b| )+"
    )
    gists = (tidy(re.sub(opening, "", side).split(f" {GAP}")[0] or side) for side in sides)
    return next((gist for gist in gists if _PHRASE.search(gist) and not is_vague(gist)), "")


def _place_in(text: str) -> str:
    return capitalised(where[1].strip()) if (where := _WHERE.search(text)) else ""


def is_an_order(text: str) -> bool:
    """ "Bring the form…", which is something to do and not something to attend."""
    return bool(re.match(r"(?i)(?:bring|send|return|pay|submit|turn in|hand in)\b", _LEAD_IN.sub("", text)))


def task_title(text: str, earlier: str) -> str:
    """What is to be done by the day. `earlier` is the sentence before, which "return it" points to."""
    text = re.sub(rf" ?\([^(){HERE}]*\)", "", text).replace(f"{GAP} ", "")
    before, _, after = text.partition(HERE)
    for side in (before, _LEAD_IN.sub("", after), f"{before} {after}"):
        clause = re.split(r"[;!] (?=.*\w)|: (?=.* (?:is|are|be) )|, (?:and|so|but) ", side)[-1]
        found = (
            _LAST_DAY.search(side)
            or (_OWED.match(clause) if not re.search(r"(?i)\bplease", clause) else None)
            or _WANTED.search(side)
            or _last_order(side)
        )
        if found and (not is_vague(title := _first_clause(found[1])) or title == "RSVP"):
            return _with_its_object(title, f"{earlier} {side[: side.find(found[1])]}")
    cells = (tidy(re.sub(r"(?i)\b(?:deadline|due(?: date)?)\b", "", cell)) for cell in _CELLS.split(text))
    return shorten(": ".join([cell for cell in cells if not is_vague(cell)][:2]), _LONGEST)


def says_what(title: str) -> bool:
    """ "RSVP to Dana", "Pay $40" and "Do so" do not say what they are for."""
    return bool(re.search(r"[^\W\d]", _SAYS_NOTHING.sub("", title)))


def _last_order(text: str) -> re.Match[str] | None:
    """In "to get a place, please pay…", the one after the comma."""
    return next(filter(None, map(_ORDER.search, reversed(re.split(r"(?<=,) (?=\w+ \w)", text)))), None)


def _first_clause(words: str) -> str:
    title = tidy(re.split(r"[,;] | [-–—] |\b(?:so that|so we|if you|in order)\b", words)[0])
    return re.sub(r"(?i)^rsvp", "RSVP", re.sub(r"(?i) (?:deadline|due)$", "", title))


def _with_its_object(title: str, earlier: str) -> str:
    thing = thing_in(earlier)
    return (
        _POINTS_BACK.sub(lambda _: f"the {thing[0].lower()}{thing[1:]}", title, count=1) if thing else title
    )


def thing_in(text: str) -> str:
    for phrase in _PHRASE.finditer(text):
        if thing := _THING.search(phrase[1]):
            return tidy(phrase[1][: thing.end()])
    return ""


def is_a_place(row: str) -> bool:
    return bool(_PLACE.search(row)) and len(row.split()) <= 8 and not is_sentence(row)
