# Qwen2.5 14B Instruct with a LoRA, for one GPU of 48 GB or more.
name: qwen-14b-lora
base: Qwen/Qwen2.5-14B-Instruct
size: {parameters: 14.8e9, layers: 48, width: 5120, vocabulary: 152064}
seed: 7
max_tokens: 2048
recompute: true
data:
  authority: 1200
  epistemic: 600
  planning: 800
  ledger: 0.25
lora:
  rank: 8
  alpha: 16
  targets: [q_proj, k_proj, v_proj, o_proj]
sft:
  epochs: 1
  learning_rate: 3e-5
  accumulate: 4
grpo:
  sets: 400
  learning_rate: 1e-5
  accumulate: 4
  sampling: text
