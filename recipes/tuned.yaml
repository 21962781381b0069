# The shipped checkpoint: a judge adapter on flan-t5-large, sized for an hour or so on a CPU.
name: tuned
base: google/flan-t5-large
size: {parameters: 783e6, layers: 48, width: 1024, vocabulary: 32128, bits: 32}
seed: 7
data:
  authority: 340
  epistemic: 160
  development: 24
lora:
  rank: 8
  alpha: 16
  # Leaving the encoder's lower half alone saves the backward pass through it.
  targets: 'encoder\.block\.(1[2-9]|2\d)\..*\.(q|k|v|o|wi_0|wi_1|wo)|decoder\..*(EncDecAttention\.[qvo]|\.wo)'
sft:
  learning_rate: 5e-4
  save_every: 25
grpo:
  sets: 110
  tasks: [authority]
  unruled: 0.9
  learning_rate: 1.2e-4
  group: 32
  temperature: 2  # the supervised model is sure of itself, and a group that never varies teaches nothing
  save_every: 25
