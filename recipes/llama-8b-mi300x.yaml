# Llama 3.1 8B Instruct, every weight, on one MI300X (192 GB). The base is gated: set HF_TOKEN.
name: llama-8b-mi300x
base: meta-llama/Llama-3.1-8B-Instruct
size: {parameters: 8.03e9, layers: 32, width: 4096, vocabulary: 128256}
seed: 7
max_tokens: 512
recompute: true
data:
  authority: 1200
  epistemic: 600
  planning: 800
  ledger: 0.25
sft:
  learning_rate: 1e-5
  batch: 4
  accumulate: 2
grpo:
  sets: 400
  learning_rate: 1e-6
  batch: 2
  accumulate: 4
  sampling: text
