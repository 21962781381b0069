"""A language model as planner.

    words.py      the request as a model sees it, and where in it each value and clause lies
    form.py       the one text form of a plan: writing it, and reading it back
    grammar.py    that form as GBNF
    prompts.py    what the model is asked
    planner.py    asking, checking, and one retry
    blend.py      which words go to the model, and how far it is believed

All but the last two are pure functions, which training shares.
"""
