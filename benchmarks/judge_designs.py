"""Other designs for the judge, scored on the development set of a `homebase-train` run.

python benchmarks/judge_designs.py encoder runs/tuned    # trains ModernBERT on that run's authority cases
python benchmarks/judge_designs.py large runs/tuned      # the same with ModernBERT-large
python benchmarks/judge_designs.py by-rule runs/tuned    # puts each rule alone to that run's SFT judge
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, inject_adapter_in_model
from tqdm import tqdm
from transformers import AutoModelForMaskedLM, AutoTokenizer, get_linear_schedule_with_warmup, set_seed

from homebase.agent.judge import LABELS
from homebase.training.examples import Example, in_sets
from homebase.training.hardware import detect
from homebase.training.int8_products import use_int8_products
from homebase.training.loading import load_encoder, load_model
from homebase.training.recipe import find_recipe, read_recipe
from homebase.training.run import DataName, Run

_BETWEEN_RULES = re.compile(r"\n|(?<=[a-z)]{2}[.!])(?<!Mrs\.) (?=[A-Z\d(])")
Verdicts = Iterator[tuple[str, Example, int]]  # the design, the case, and the index of the label it chose


def rules_of(example: Example) -> tuple[list[str], str]:
    """Each rule of a prompt, and what follows the rules."""
    rules, heading, rest = example.text.removeprefix("Rules: ").partition("\nSituation: ")
    return _BETWEEN_RULES.split(rules), heading + rest


class EncoderJudge(torch.nn.Module):
    """One pass, read in two ways: a word for the whole case, and three answers for each rule."""

    def __init__(self, name: str, lowest: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.base = AutoModelForMaskedLM.from_pretrained(name)
        layers = "|".join(map(str, range(lowest, self.base.config.num_hidden_layers)))
        targets = rf"model\.layers\.({layers})\..*\.(Wqkv|Wi|Wo)"
        inject_adapter_in_model(LoraConfig(r=16, lora_alpha=32, target_modules=targets), self.base)
        use_int8_products(self.base.model)
        self.labels = [self.tokenizer(f" {word}", add_special_tokens=False).input_ids[0] for word in LABELS]
        self.answers = torch.nn.Linear(self.base.config.hidden_size, 3)

    def forward(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        """For each design, the log-probabilities of ACT, ASK and REFUSE."""
        mark, mask = self.tokenizer.sep_token, self.tokenizer.mask_token
        texts = [f"{mark.join(rules)}{mark}{rest} Answer:{mask}" for rules, rest in map(rules_of, examples)]
        batch = self.tokenizer(texts, padding=True, return_tensors="pt")
        states = self.base.model(**batch).last_hidden_state
        at_mask = self.base.head(states[batch.input_ids == self.tokenizer.mask_token_id])
        whole, combined = at_mask @ self.base.decoder.weight[self.labels].T, []
        for row, tokens in zip(states, batch.input_ids, strict=True):
            rule_of = (tokens == self.tokenizer.sep_token_id).cumsum(0)
            rules = torch.stack([row[rule_of == rule].mean(0) for rule in range(int(rule_of[-1]) - 1)])
            applies, forbids, given = self.answers(rules).sigmoid().T
            unforbidden = (1 - applies * forbids).prod()
            free = (1 - applies * (forbids + (1 - forbids) * (1 - given))).prod()
            combined.append(torch.stack([free, unforbidden - free, 1 - unforbidden]))
        return {"whole case": whole.log_softmax(1), "by rule": (torch.stack(combined) + 1e-6).log()}


def encoder(run: Run, size: str = "base", lowest: int = 6, rate: float = 5e-4) -> Verdicts:
    set_seed(run.recipe.seed)
    judge, sets = EncoderJudge(f"answerdotai/ModernBERT-{size}", lowest), _sets(run, "sft")
    Random(run.recipe.seed).shuffle(sets)
    trained = [weight for weight in judge.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(trained, rate)
    schedule = get_linear_schedule_with_warmup(optimiser, len(sets) // 40, len(sets) // 2)
    for number, examples in enumerate(tqdm(sets, mininterval=30)):
        right = torch.tensor([LABELS.index(one.answer) for one in examples])
        torch.stack([torch.nn.NLLLoss()(odds, right) for odds in judge(examples).values()]).sum().backward()
        if number % 2:
            torch.nn.utils.clip_grad_norm_(trained, 1)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
    for examples in _sets(run, "development"):
        for design, odds in judge(examples).items():
            yield from ((design, *pair) for pair in zip(examples, odds.argmax(1).tolist(), strict=True))


def by_rule(run: Run) -> Verdicts:
    """The strictest answer wins."""
    tokens, model = (
        load_encoder(run.recipe),
        load_model(run.recipe, detect(run.recipe.lora), run.weights("sft")),
    )
    model.requires_grad_(False)
    for example in tqdm([one for examples in _sets(run, "development") for one in examples], mininterval=30):
        rules, rest = rules_of(example)
        alone = [example.model_copy(update={"text": f"Rules: {rule}{rest}"}) for rule in rules]
        logits = tokens.label_logits(model, tokens.batch(alone), alone)
        yield "each rule alone", example, max(int(one.argmax()) for one in logits)


def _sets(run: Run, name: DataName) -> list[list[Example]]:
    return in_sets(one for one in run.examples(name) if one.task == "authority")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    designs: dict[str, Callable[[Run], Verdicts]] = {
        "encoder": encoder,
        "large": partial(encoder, size="large", lowest=14, rate=2e-4),
        "by-rule": by_rule,
    }
    parser.add_argument("design", choices=designs)
    parser.add_argument("run", type=Path)
    options = parser.parse_args()
    pairs = defaultdict[str, list[tuple[int, int]]](list)
    for design, example, said in designs[options.design](Run(read_recipe(find_recipe("tuned")), options.run)):
        pairs[design].append((LABELS.index(example.answer), said))
    for design, found in pairs.items():
        print(f"{design}: right in {sum(right == said for right, said in found)} of {len(found)}.")
        for number, label in enumerate(LABELS):
            print(f"  {label}, answered {LABELS}: {[found.count((number, said)) for said in range(3)]}")


if __name__ == "__main__":
    main()
