# The shipped checkpoint: a judge adapter on flan-t5-large, sized for two hours on one CPU core.
name: tuned
base: google/flan-t5-large
size: {parameters: 783e6, layers: 48, width: 1024, vocabulary: 32128, bits: 32}
seed: 7
data:
  authority: 1457  # every written set, once
  epistemic: 130
  development: 82
lora:
  rank: 8
  alpha: 16
  # Leaving the encoder's lowest third alone saves the backward pass through it.
  targets: 'encoder\.block\.([89]|[12]\d)\..*\.(q|k|v|o|wi_0|wi_1|wo)|decoder\..*(EncDecAttention\.[qvo]|\.wo)'
  int8: true
sft:
  learning_rate: 6e-4
  accumulate: 2
  save_every: 50
grpo:
  sets: 130
  tasks: [authority]
  unruled: 0.5
  learning_rate: 1e-4
  accumulate: 2
  group: 32
  temperature: 2  # the supervised model is sure of itself, and a group that never varies teaches nothing
  save_every: 25
