# A planner adapter for the shipped checkpoint's base.
name: planner
base: google/flan-t5-large
size: {parameters: 783e6, layers: 48, width: 1024, vocabulary: 32128, bits: 32}
seed: 7
data:
  planning: 330
lora:
  rank: 8
  alpha: 32
  targets: '(encoder\.block\.(1[6-9]|2\d)|decoder\.block\.\d+)\..*\.(q|v|wo)'
sft:
  learning_rate: 1e-3
  save_every: 50
