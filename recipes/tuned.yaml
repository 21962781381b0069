# The shipped checkpoint: a judge adapter on flan-t5-large, sized for two hours on one CPU core with bfloat16.
name: tuned
base: google/flan-t5-large
size: {parameters: 783e6, layers: 48, width: 1024, vocabulary: 32128}
seed: 7
data:
  authority: 800
  epistemic: 270
  unruled: 0.3
  development: 24
lora:
  rank: 8
  alpha: 16
  # Leaving the encoder's lower half alone saves the backward pass through it.
  targets: 'encoder\.block\.(1[2-9]|2\d)\..*\.(q|k|v|o|wi_0|wi_1|wo)|decoder\..*(EncDecAttention\.[qvo]|\.wo)'
sft:
  learning_rate: 6e-4
  accumulate: 2
  save_every: 25
grpo:
  sets: 140
  tasks: [authority]
  learning_rate: 1e-4
  accumulate: 2
  group: 32
  temperature: 2  # the supervised model is sure of itself, and a group that never varies teaches nothing
  save_every: 25
