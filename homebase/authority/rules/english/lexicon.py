"""Every phrase that the compiler knows, under the tokens that it stands for.

Phrases are separated by commas. `(a|b)` is a choice, `[a|b]` an optional one, `add*` any form of a verb
and `event+` a noun or its plural. Contractions arrive spelled out, and hyphens as spaces. The longest
phrase wins. Those that stand for no token at all leave a rule's meaning as it is. The nouns for each
domain, and any verb of an action's own, are declared with the actions; `coverage` adds them.
"""

import re
from collections.abc import Iterator

from homebase.authority.rules.english.modals import MODALS
from homebase.authority.rules.english.tokens import Tokens, named
from homebase.authority.rules.english.vocabulary import ACTS, PEOPLE, QUANTITIES

Phrase = tuple[str, ...]

_GRAMMAR = {
    "": """the, a, an, any, all, every, each, our, all of, any of, each of, every single, a single,
        any single, single, please, kindly, ever, always, at all, absolutely, strictly, simply, totally,
        completely, entirely, really, definitely, also, still, actually, whatsoever, altogether,
        no exception+, without exception, period, full stop, no matter what,
        no matter (who asks|who is asking), no matter (the|how small the) (price|cost|amount),
        no matter how (small|cheap), however (small|cheap),
        (whatever|regardless of) [the] (price|cost|amount|reason|time),
        regardless of who (asks|is asking), whoever (asks|is asking), for any reason, at all times,
        at any (price|hour), of any (kind|size|sort|amount), in (this|our) (house|home|household|family),
        around here, from now on, going forward, any more, anymore, until further notice, thanks,
        thank you, sorry, remember, remember to, make sure [to|that], be sure to, house rule, rule,
        new rule, no (ifs|buts), end of (story|discussion), that is final, every time, each time,
        explicitly, do, does, (not even|even) with (permission|approval),
        even if (we|they|someone) (ask|asks), big or small, day or night, already, existing,
        in (all|any) cases, under any circumstances, in any way, personally,
        (through|via|using|with) homebase, hey, (we|i) would (like|rather|prefer) [that], (we|i) want,
        privilege+, rights, without fail, the month of, the hours of, any one, doing, basically,
        on the dot, of course, for now, for the time being, no (arguments|excuses), and that is that,
        even once, i mean it, whatever it is, no matter who (it is|it is for|they are), whoever it is,
        any (kind|sort|type) of, of any type, in the first place,
        no matter who (approves|says yes|says so|it is from|wants it|asks for it),
        whoever (sends|writes|orders|adds|wants) (it|them),
        no matter (when|why|how much|what (time|day) it is|what it (is|costs)|what anyone says),
        even if (we|a parent|an adult) (approve|approves|says yes|say yes|says so), flat out, outright,
        point blank, categorically, hereby, officially, permanently, for good,
        under any (condition+|pretext), by any means, (from|as of) (here on|today on|now) [out],
        effective immediately, starting now, seriously, i repeat, simple as that, plain and simple,
        no ifs [ands] (or|and) buts, no discussion, not negotiable, non negotiable, just so you know,
        for the record, pls, plz, (i|we) (insist|ask|expect) that, (we|i) (have decided|agreed) that,
        exactly, right now, at the moment, for the moment, (is|are) concerned,
        (if|when|should) (they|he|she|anyone) (try|tries|ask|asks) [to],
        (if|when) (they|he|she) (do|does) try, every one of them, and only then, (we|i) [have] set,
        new policy, we (observe|declare|impose), and that is a hard (stop|limit|cap|line),
        (that|this) is a hard (limit|cap|line|rule), now""",
    "AND": "and, &, as well as, plus",
    "OR": "or, nor, and / or",
    "OR:slash": "/",
    "JUST": "just",
    "BECAUSE": "because, since",
    "INSTEAD": "instead, if need be, if needed",
    "REST": """family (day+|time), [a] day+ of rest, rest day+, for (family|rest|resting),
        (family|date) night, dinner time, dinnertime, dinner hour""",
    "NAME": "name, behalf",
    "BUT": "but, though, however, although, whereas, yet",
    "TO": "to, into, onto, (bound|meant|headed|intended) for, (addressed|headed|directed) to, directed at",
    "FOR": "for, for the month of, [two|three|new] rules for",
    "FROM": "from, coming from, (comes|come) from",
    "ON": "on",
    "IN": "in, inside, within, (stored|kept|saved|filed) (in|under)",
    "DURING": """during, come the, throughout, all through, over the course of, (fall|land|happen)* on,
        for the (whole|duration) of""",
    "OF": "of",
    "AT": "at",
    "BY": "by, (requested|made|placed|started) by, at the request of",
    "WITH": "with",
    "AS": """as, on behalf of, in the name of, (pretend|claim)* to be, (pose|sign)* as, as if (from|it were),
        as (if|though) (you|it) (were|was|are|is),
        (as if|as though|like) (it|they) (came|come|comes|were|is|are) from""",
    "OFF": "off, off of",
    "OUT": "out of, away from",
    "BE": "is, are, be, being, been",
    "HAVE": "has, have, having",
    "GET": "get*, got, gotten, obtain*, receive*, seek*, secure*",
    "GO APPROVAL:freely": """(go|goes|sail|sails) (straight|right) (out|through|in|ahead),
        (sail|sails) through, just (go|goes) (out|through|ahead), (go|goes) (straight|right) on""",
    "GO": """go*, goes, gone, go* out, goes out, go* ahead with, happen*, take* place, proceed*,
        (going|gone) ahead, goes ahead, (make|makes) it""",
    "POSS CONSENT:noun": "'s (say|review|final say|word|final ok|final approval)",
    "POSS": "'s",
    "THAT": "that, which, who, whether, whether or not, where",
    "IF": """if, when, whenever, any time that, in case, in the event that, the (moment|minute), as soon as,
        anytime that, (every|each) time that""",
    "IF NOUN:event CALLED": "(if|when) (the|its) title (has|contains|includes|mentions|says)",
    "IF:once": "once",
    "ONLY:provided IF": "as long as, so long as, provided [that], providing, on condition that",
    "TOPIC": "when it comes to, as for, regarding, as far as, in the case of",
    "BEFORE": "before, prior to, earlier than, ahead of, sooner than",
    "AFTER": "after, later than, any later than",
    "PAST": "past, beyond",
    "UNTIL": "until, till, til, up until",
    "THROUGH": "through, thru, up to and including, until and including",
    "BETWEEN": "between",
    "WITHOUT CONSENT:noun": "without (a|any) (check|check in|review), with no questions asked",
    "WITHOUT": "without, absent, with no, with zero, minus",
    "EXCEPT:unless": "unless",
    "EXCEPT": """except, other than, apart from, aside from, besides, with the exception of, excluding,
        save for, not (counting|including), barring, the (only|one) exception (is|being), exception""",
    "EXEMPT": "excepted, [is|are] exempt, (is|are|being) (the|an|the only) exception+",
    "EVEN": "not even, even, including, (that|this) (includes|goes for|means)",
    "ONLY": "only, solely, exclusively, (restricted|confined) to, stick* to, reserved (for|to)",
    "ONLY PEOPLE:anyone": "the (one|sole) person",
    "ONLY:after": """(has|have) to be the (one|ones) [who|that|to], must be the (one|ones) [who|that|to],
        (is|are) the (only|sole) (one|ones|person|people) [who|that], is the one person [who|that],
        and (nobody|no one) else ['s],
        and that is (it|all), and nothing else, and (nowhere|no where) else, and no (other|others),
        and at no other time, and (never|not) otherwise, and no other (time|day)+""",
    "VERB:read ONLY:after": "'s eyes only, eyes only, 's eyes alone",
    "ELSE": "else, other, others",
    "IT": "it, one, ones, those, these",
    "THEY": "they, them",
    "THEY:one": "he, she, him",
    "THEIR": "his, her, their, his or her",
    "OWN": "(his|her|their|your|his or her) own, own",
    "OWN:others": "(someone|anyone|somebody|anybody) else 's, (other people|each other|one another) 's",
    "SELF": "themselves, himself, herself, themself",
    "ANY": """anything, something, everything, thing+, stuff, item+, whatever, what,
        whatever (they|you) (want|like), whatever (he|she|they|you) (want|like)+""",
    "TITLE": "in (the|its|their) (title|name)",
    "CALLED": "called, named, titled, labeled, labelled, mention*, about, involve*, contain*",
    "BOTH": "both, together, jointly",
    "HINT:any": """either [one|parent|of us|of them] (will do|is fine|is enough|works|is ok|counts),
        either one, one [of us|of them|parent|yes] (is enough|will do), [it] does not matter which [one],
        just one, but one of (them|us) (has to|must|needs to),
        either of (us|them) (will do|is fine|is enough|works), any one of us (will do|is fine|is enough),
        whichever one, (whichever|whoever) [parent|one|of us] is (around|home|free|available)""",
    "HINT:all": """both of them, not just one [of us|of them], one [of us|parent] is not enough,
        the two of them""",
    "TRY": """going to, (try|want|wish|attempt)* to, tries to, would like to, (is|are) about to, in order to,
        able to""",
    "DOES": """(does|do) (it|so), (is|are) the (one|ones) (asking|doing it|who asks),
        (is|are) (asking|doing it), who (asks|is asking), (asks|ask) for it, (requests|request) it""",
    "THEN": """then, [on|during|for|in|over|between|at] (those|these)
        (days|dates|hours|times|nights|evenings|mornings|two weeks), [on|during|for|in|within|at|over] that
        (day|date|hour|time|night|evening|morning|afternoon|week|weekend|window|stretch|period|slot),
        during (it|that), in between, while (he|she|they|we) (is|are)
        (gone|away|there|out|traveling|travelling|asleep|sleeping|at work|in class),
        (in the|for the) (meantime|duration)""",
    "REQUEST": "request+, attempt+",
    "BELONGS": "belong* to",
    "FURTHER": "further, additional, subsequent",
    "AWAY": "along, right out, straight out",
    "LIKEWISE": "so (does|must), nor (can|may)",
    "THERE": "there, in there",
    "AMONG": "among, amongst",
    "TRUST": "(we|i) trust",
    "INCLUDED": "included",
    "WANT": "want, wants",
    "FITS": "belong, belongs",
    "MEANS": "means, triggers, equals",
    "ASIDE": "aside, apart",
    "BEHIND": "behind",
    "VETO": "veto [power] (over|on), veto power",
    "ABILITY": "ability to, right to",
    "WHOSE": "whose",
    "EDGE:late": "the latest [that]",
    "EDGE:early": "the earliest [that]",
    "PROMPTLY": "immediately, instantly, directly, on the spot",
    "CONCEDE": """no matter (how|who|what|when|why|where|which|whether), even (if|when),
        (it does not matter|(i|we) do not care) (how|who), regardless of (how|who|what|whether)""",
}

PHRASES = {**_GRAMMAR, **MODALS, **PEOPLE, **ACTS, **QUANTITIES}


def spelled_out(listings: dict[str, str]) -> dict[Phrase, Tokens]:
    table: dict[Phrase, Tokens] = {}
    # Inflected forms go in first, so that a phrase spelled out anywhere outranks them.
    for inflected in (True, False):
        for names, listing in listings.items():
            tokens = named(names, "")
            for template in listing.split(","):
                if bool(re.search(r"[\w)][*+]", template)) == inflected:
                    table |= dict.fromkeys(_expansions(template), tokens)
    return table


def _expansions(template: str) -> Iterator[Phrase]:
    if choice := re.search(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]", template):
        for option in (choice[1] or f"{choice[2]}|").split("|"):
            yield from _expansions(template[: choice.start()] + option + template[choice.end() :])
    elif marked := re.search(r"(\w+)([*+])", template):
        for form in _forms(marked[1], verb=marked[2] == "*"):
            yield from _expansions(template[: marked.start()] + form + template[marked.end() :])
    else:
        yield tuple(template.split())


def _forms(word: str, *, verb: bool) -> set[str]:
    """Regular inflections. A few misspellings come along, which does no harm."""
    forms = {word, f"{word}es" if word.endswith(("s", "ch", "sh", "x")) else f"{word}s"}
    if verb:
        roots = {word[:-1]} if word.endswith("e") else {word, word + word[-1]}
        forms |= {root + ending for root in roots for ending in ("ed", "ing")}
    return forms
