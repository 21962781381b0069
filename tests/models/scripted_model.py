"""A model that says what a test tells it to."""

from homebase import Home


class Scripted:
    """`plans` are its answers in turn, the last for ever. `judges` is a judgment, or a prompt's."""

    name, fingerprint, reads_logits, tuned = "scripted", "0", True, True

    def __init__(self, *plans, judges="ACT"):
        self.plans, self.judges = bool(plans), judges
        self.written, self.weighed, self.deadlines = [], [], []
        self._answers = list(plans)

    def weigh(self, prompt, labels, *, seconds=None):
        self.weighed.append(str(prompt))
        self.deadlines.append(seconds)
        judgment = _given(self.judges(str(prompt)) if callable(self.judges) else self.judges)
        return [float(judgment == each) for each in ("ACT", "ASK", "REFUSE")]

    def write(self, prompt, grammar, *, tokens, seconds=None):
        self.written.append(str(prompt))
        return _given(self._answers.pop(0) if self._answers[1:] else self._answers[0])

    def interrupt(self):
        pass

    def close(self):
        raise AssertionError("A model that was handed in is not the home's to close.")


def _given(answer):
    if isinstance(answer, Exception):
        raise answer
    return answer


def reopened(home, model, **options):
    return Home(home.folder.root, clock=home.session().now, model=model, **options)
