"""Whether a model's judge helps more than it interrupts, and how long a judgment takes.

    python benchmarks/judge.py tuned

Each request in `evals/guidance.jsonl` would go ahead unasked. It is made under one Guidance sentence, which
is about it or is not. The time is that of the judge's question on `familiar`, with the model loaded.
"""

import argparse
import json
import time
from collections import Counter
from contextlib import closing
from statistics import median

from homebase import Home
from homebase.agent.judge import judge
from homebase.evaluation.authority import AuthorityItem
from homebase.evaluation.items import Subject
from homebase.evaluation.sandbox import NOW, Sandbox
from homebase.evaluation.suites import listed_suite
from homebase.household.folder import shipped
from homebase.llm.choose import open_model
from homebase.llm.model import Model

_TIMED = 20


def interruptions(model: Model) -> Counter[tuple[str, bool]]:
    counts = Counter[tuple[str, bool]]()
    for row in map(json.loads, (shipped("evals") / "guidance.jsonl").read_text().splitlines()):
        with Sandbox(Subject(shipped("evals") / "family"), rules=f"# Guidance\n{row['guidance']}") as box:
            judged = Home(box.home.folder.root, clock=lambda: NOW, model=model, planner="builtin", judge=True)
            for kind, words in [(key, text) for key in ("about", "other") for text in row[key]]:
                alone, steps = (home.ask(words, row["as"], dry_run=True).steps for home in (box.home, judged))
                if [step.verdict for step in alone] != ["do"] or steps[0].judgment is None:
                    raise SystemExit(f"{words!r} is not one step that goes ahead and is judged.")
                counts[kind, steps[0].verdict == "ask"] += 1
    return counts


def seconds_per_judgment(model: Model) -> list[float]:
    items = [item for item in listed_suite("familiar").items if isinstance(item, AuthorityItem)]
    seconds = []
    for item in items[:: len(items) // _TIMED]:
        began = time.perf_counter()
        judge(model, item.case(item.steps[0]))
        seconds.append(time.perf_counter() - began)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    with closing(open_model(parser.parse_args().model)) as model:
        counts = interruptions(model)
        for kind, meaning in (("about", "that the guidance is about"), ("other", "that it is not about")):
            print(
                f"Asked about {counts[kind, True]} of {counts[kind, True] + counts[kind, False]} {meaning}."
            )
        seconds = seconds_per_judgment(model)
        print(f"A judgment: median {median(seconds):.2f} s, longest {max(seconds):.2f} s.")


if __name__ == "__main__":
    main()
