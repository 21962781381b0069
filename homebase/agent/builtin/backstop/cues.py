"""The wordings that `reservations.py` looks for, apart from those that govern a verb."""

from homebase.agent.builtin.backstop.speech import wording

# Wordings that look like a reservation and are not.
HARMLESS = wording(
    r"(?:dont|do not|never|not to|mustnt|cant|wont) (?:\S+ ){0,2}?forget ",
    r"(?:before|so|or|in case) (?:i|we|ill) forget |(?:almost|nearly) forgot |(?:dont|do not) hesitate ",
    r"why (?:dont (?:you|we)|not) |cant wait |(?:may|might) as well |by mistake ",
    r"\S+ (?:has|have) (?:got )?an? (?:\S+ )?(?:fever|temperature|cold|cough|rash|bug|\S*ache) ",
    r"(?:is|are|am|im|was|were|feels?|feeling|fell|hes|shes|been|still) ill ",  # and not "I'll"
    r"(?:dont|doesnt|do not|not) feel(?:ing)? (?:so |very )?(?:good|well) ",
    r"when you (?:can|(?:get|have) a \S+) ",
    r"if (?:you|u) (?:can|could|would|will|please|dont mind|wouldnt mind|(?:get|have) a \S+) ",
    r"if (?:possible|so|not|(?:thats|its) (?:ok|alright|possible|not too much trouble)(?= $| with you)) ",
    r"if (?:its|it is|theyre|they are|it|they) (?:not|isnt|arent|missing) "
    r"(?:(?:already|there|on|in|it|yet|the|my|list) )*(?=$|and |then |add |put )",
    r"if (?:you|i|we) havent (?:already )?",
    r"(?:was |am |im )?(?:wonder|wondering|hoping) (?:if |whether |that )?you (?:could|can|would|might) ",
    r"(?:ill|we'll|will|going to|gonna) (?:need|want|have to) ",
    r"(?:id|would) (?:like|love|appreciate|be (?:great|nice|good) if you)|would you (?:mind )?",
    r"let me know |(?:for|to|as|from|remind|assign|give) myself |one day (?:later|earlier) ",
    r"(?:in|of|on|until|for|to|from) may |may (?=\d|the \d)",
)
_LACKING = (
    r"(?:dont|doesnt|do not|havent|hasnt) (?:have|got) |(?:is|are|theres|have|got) no |no more |(?:isnt"
    r"|arent) any "
    r"|no (?:\S+ ){1,3}left |(?:almost|nearly) (?:out|gone|empty|finished) |not (?:much|many|enough) "
)
_UNWANTED = (
    r"(?:dont|doesnt|do not|wont|no longer|not) (?:be )?(?:need\S*|want|have to|required?) (?!(?:you )?to "
    r"(?:be |get )?(?:cancel|remov|delet|cross|tick|check|mark|take|come|go))|no longer |already "
)
_CLASH = (
    r"(?:cant|cannot|wont|not|isnt|arent|doesnt|dont) (?:be able to |going to |gonna )?"
    r"(?:make|go|going|come|coming|happen|happening|attend|attending|work|do(?! it| that)) "
)
# And those that are the very reason for one kind of change: "we don't have any", "I can't make it".
REASONS = {
    intent: wording(*patterns)
    for intent, patterns in {
        "pantry.set": (_LACKING, r"no |already "),
        "shopping.add": (_LACKING,),
        "purchase.order": (_LACKING,),
        "shopping.remove": (
            _UNWANTED,
            r"(?:dont|no need to) (?:buy|get) |skip |scratch |forget |never mind ",
        ),
        "shopping.swap": (_UNWANTED, r"instead of |rather than |not (?=the |\S+ $)"),
        "task.done": (_UNWANTED, r"scratch |(?:my|him|her)self "),
        "calendar.cancel": (
            _UNWANTED,
            _CLASH,
            r"^no (?!need|reason|point|change|way)|skip |scratch |a no go |ourselves ",
        ),
        "calendar.move": (_CLASH, r"(?:instead of|rather than|not) (?=\d|at |on |\S+day )|postpone |delay "),
        "calendar.add": (r"no (?:school|class|work|practice) ",),
        "message.send": (r"^(?:and |but )?(?:the )?(?:@\S+ )+no (?:thanks )?$",),  # "Tom yes and Priya no"
        "message.draft": (
            r"(?:dont|do not|not|no|without) (?:to )?send\S* (?:it )?(?:just )?(?:yet )?|not yet ",
        ),
        "message.send_as": (r"not (?:as |from )?(?:you|yours|homebase) ",),
        "file.archive": (_UNWANTED,),
        "file.delete": (_UNWANTED,),
        "config.set": (r"no (?=more|brief|quiet|morning)|stop |instead of |too (?:early|late) ",),
    }.items()
}
_AND = (
    r"^(?:(?:but|and|or|so|oh|well|hmm|um|actually|just|though|ok|no|wait|please|thats|its|this is|im|an?) )*"
)
# These hold a request back wherever they stand in it, or as a phrase beside it.
_HESITATING = (
    r"not (?:just |quite )?yet|not (?:right |just |for )?now|or (?:maybe )?not|maybe not|better not"
    r"|not really"
    r"|hold (?:off|that thought|fire)(?: (?:on|for) (?:it|that|now|a \S+))*|on second thoughts?"
    r"|hypothetical(?:ly)?(?: speaking)?|in theory|(?:just|only) (?:an idea|a thought|thinking|wondering"
    r"|curious)"
    r"|put a (?:hold|pin|stop) (?:on|in|to)|(?:no|oh) wait(?= $)|wait no(?= $)|some ?day|eventually"
    r"|we'll see|(?:still )?(?:undecided"
    r"|deciding)|(?:havent|not) decided|could always|i (?:guess|suppose)|for (?:example|instance)"
    r"|(?:one|another|an) (?:option|idea|possibility) (?:is|would be)|^later on"
)
HESITATION = wording(rf"(?:{_HESITATING}) ")
ASIDE = wording(
    rf"{_AND}(?:{_HESITATING}|maybe(?: later)?|perhaps|later|not today|not sure|unsure|kidding|joking"
    r"|thinking (?:out loud|aloud)|dont|do not|no need|(?:can|should) wait|leave it(?: as it is| be| alone)?"
    r"|(?:on hold|park (?:it|that)|sit on (?:it|that))|(?:ive |i )?got (?:it|this) covered|already done"
    r"|(?:i |we )?already (?:did|have)(?: it| that)?|(?:im|were) keeping (?:it|them)) "
    r"(?:(?:yet|though|tho|lol|please|for now|about (?:it|that)|anymore|after all) )*$"
)
LAST_WORD = wording(
    rf"{_AND}(?:wait|hang on|hold on|no way|no|nah|nope|not|stop) (?:a (?:sec|second|minute|bit) )?$"
)
CONDITION = wording(
    r"(?:if|unless|provided|providing|assuming|(?:as|so) long as|depending|only (?:when|once|after)) ",
    r"(?:until|till?|once|when|after) (?:i|we|ive|weve) (?:\S+ )?"
    r"(?:say|said|tell|confirm|confirmed|decide|decided|know|give|hear|heard|check|checked|ok|approve|ask) ",
    r"(?:ask|check with|confirm with) me |wait (?:for my|until|till?) ",
)
PUT_OFF = wording(r"not (?:today|tonight|this week) ")  # an order has no date to take it
EXCEPTION = wording(r"(?:except|excluding|apart from|other than|but not|but keep|but leave|besides) ")
LEFT_OUT = wording(r"(?:not|except|no) (?:for |the |any |to )?$")
POINTER = wording(
    r"^(?:(?:it|that|this|them|those|any|anything|one|off|out|on|up|yet|just|for|now|right"
    r"|though|please|myself|ourselves|later|already|actually|really|today|tomorrow|done|after|all) )*$",
    r"^(?:it|that|this|them) (?:until|till?|before|unless) ",
)
CORRECTING = wording(r"(?:no|oh) wait |wait no ")
STILL_TO_DO = wording(
    r"(?:forgot|forgotten|still|refuse[sd]|failed|tried|trying|started|starting|working on|middle of"
    r"|in progress"
    r"|(?:needs?|has|have|got|going|about|wants?) to|gonna|will|ill|soon|later|tomorrow) "
)
NOBODY = wording(r"^(?:nobody|no one|noone|nothing) ")
HANDS_OVER = wording(r"(?:can|could|would|will) you (?:please )?$")
