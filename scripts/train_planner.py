"""Rebuild the built-in planner's models from `corpus/`, or measure them on held-out parts of it.

python scripts/train_planner.py                    # writes homebase/agent/builtin/model/
python scripts/train_planner.py --folds 5 --misses # cross-validates, and writes nothing
"""

import argparse

from planner_training.scoring import FOLDS, cross_validate
from planner_training.training import train

from homebase.training.data.request_corpus import read_corpus, text_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=51)
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), help="how many folds to measure")
    parser.add_argument("--misses", action="store_true", help="with --folds, list what was misread")
    options = parser.parse_args()

    requests = read_corpus()
    if not options.folds:
        train(requests, options.seed).save()
        print(f"Trained on {len(requests)} requests.")
        return
    score = cross_validate(requests, options.folds, options.seed)
    for request, read in score.misses if options.misses else ():
        print(text_of(request))
        print("  wanted", *((clause.intent, *clause.slots) for clause in request))
        print("  read  ", *((clause.intent, *clause.slots) for clause in read))
    print(*score.lines(), sep="\n")


if __name__ == "__main__":
    main()
