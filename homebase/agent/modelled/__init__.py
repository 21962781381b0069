"""A language model as planner.

    words.py      the request as a model sees it, and where in it each value and clause lies
    form.py       a tuned checkpoint's text form of a plan, and the checks that every plan gets
    grammar.py    that form as GBNF
    schema.py     any other model's JSON form, and its schema
    prompts.py    what the model is asked
    planner.py    asking, checking, and one retry
    blend.py      which words go to the model, and how far it is believed

All but the last two are pure functions, which training shares.
"""
