# Every stage on a real chat model in a minute or two. It shows that the path works, and teaches nothing.
name: smoke
base: HuggingFaceTB/SmolLM2-135M-Instruct
size: {parameters: 135e6, layers: 30, width: 576, vocabulary: 49152}
seed: 7
data:
  authority: 3
  epistemic: 1
  development: 1
lora:
  rank: 4
  alpha: 8
  targets: [q_proj, v_proj]
sft:
  learning_rate: 1e-3
  save_every: 2
grpo:
  sets: 2
  learning_rate: 1e-4
  group: 32
  temperature: 3  # after four steps the model still says one thing, and would explore nothing
