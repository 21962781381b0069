"""GRPO from the supervised model: sample a group of answers, and move towards those that earned more."""

from statistics import fmean
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from homebase.common.errors import BadInput
from homebase.training import stage
from homebase.training.encoding import ExampleEncoder
from homebase.training.examples import Example, in_sets
from homebase.training.hardware import Hardware
from homebase.training.loading import load_model
from homebase.training.recipe import Grpo
from homebase.training.rewards import earned
from homebase.training.run import Run

_LONGEST_ANSWER = 96


def train_grpo(run: Run, grpo: Grpo, hardware: Hardware) -> None:
    recipe = run.recipe
    examples, encoder = stage.prepare(run, "grpo")
    if grpo.sampling == "text" and encoder.has_encoder:
        raise BadInput(
            f"trl cannot sample text from {recipe.base}, which has an encoder. Use `sampling: labels`."
        )
    model = load_model(recipe, hardware, run.weights("sft"))
    settings = stage.arguments(run, "grpo", grpo, hardware) | {"num_train_epochs": 1}
    make = _text_trainer if grpo.sampling == "text" else LabelTrainer
    stage.train(run, "grpo", make(model, encoder, examples, grpo, settings), encoder, hardware)


class LabelTrainer(Trainer):
    """For one-token decisions. One pass gives the whole distribution, so a group costs the same as one.

    Each batch is used for one update, so the policy ratio is 1 and there is nothing to clip. Advantages are
    not divided by the group's spread, which would make a wrong ACT cost the same as a needless ASK.
    """

    def __init__(
        self,
        model: Any,
        encoder: ExampleEncoder,
        examples: list[Example],
        grpo: Grpo,
        settings: dict[str, Any],
    ) -> None:
        super().__init__(
            model, TrainingArguments(**settings), data_collator=self._collate, train_dataset=in_sets(examples)
        )
        self.model_accepts_loss_kwargs = False  # the loss is already a mean
        self._encoder, self._grpo, self._groups = encoder, grpo, list[torch.Tensor]()

    def _collate(self, drawn: list[list[Example]]) -> dict[str, Any]:
        examples = [example for examples in drawn for example in examples]
        return self._encoder.batch(examples) | {"examples": examples}

    def compute_loss(self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any) -> torch.Tensor:
        examples, losses = inputs.pop("examples"), []
        for example, logits in zip(
            examples, self._encoder.label_logits(model, inputs, examples), strict=True
        ):
            policy = torch.distributions.Categorical(logits=logits / self._grpo.temperature)
            answers = policy.sample((self._grpo.group,))
            rewards = logits.new_tensor(list(example.rewards.values()))[answers]
            losses.append(-((rewards - rewards.mean()) * policy.log_prob(answers)).mean())
            self._groups.append(rewards)
        return torch.stack(losses).mean()

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        """Under trl's names, so that both kinds of run are read alike."""
        groups, self._groups = self._groups, []
        if groups:
            logs["reward"] = fmean(group.mean().item() for group in groups)
            logs["reward_std"] = fmean(group.std().item() for group in groups)
            logs["frac_reward_zero_std"] = fmean(len(group.unique()) == 1 for group in groups)
        super().log(logs, start_time)


def _text_trainer(
    model: Any, encoder: ExampleEncoder, examples: list[Example], grpo: Grpo, settings: dict[str, Any]
) -> Trainer:
    from datasets import Dataset
    from trl import GRPOConfig, GRPOTrainer

    def decision(completion_ids: list[list[int]], row: list[int], **_: Any) -> list[float]:
        rows = zip((examples[at] for at in row), completion_ids, strict=True)
        return [earned(example, encoder.said(example, tokens, _LONGEST_ANSWER)) for example, tokens in rows]

    class DecisionTrainer(GRPOTrainer):
        def _generate_and_score_completions(self, inputs: list[dict[str, Any]]) -> dict[str, Any]:
            """Among plans, a choice is sampled at their length. Only its first token earned the reward."""
            scored: dict[str, Any] = super()._generate_and_score_completions(inputs)
            choices = [at for at, one in enumerate(inputs) if examples[one["row"]].rewards]
            scored["completion_mask"][choices, 1:] = 0
            scored["num_items_in_batch"] = self.accelerator.gather(scored["completion_mask"].sum()).sum()
            return scored

    plans = any(not example.rewards for example in examples)
    config = GRPOConfig(
        **settings | {"per_device_train_batch_size": grpo.batch * grpo.group},
        num_generations=grpo.group,
        temperature=grpo.temperature,
        max_completion_length=_LONGEST_ANSWER if plans else 1,
        scale_rewards="none",
    )
    rows = Dataset.from_list([{"prompt": one.prompt.messages, "row": at} for at, one in enumerate(examples)])
    trainer: Trainer = DecisionTrainer(
        model, reward_funcs=decision, args=config, train_dataset=rows, processing_class=encoder.tokenizer
    )
    return trainer
