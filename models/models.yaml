# The models that `homebase model list` shows. Sizes are in millions of bytes.
# Without `file`, the repository's safetensors are fetched and converted to `precision` (Q8_0 unless given).
# `sha256` pins the weights, with one for each shard; without it, they are checked against the hub's own hash.

- name: smollm2-135m
  repo: HuggingFaceTB/SmolLM2-135M-Instruct
  sha256: 5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c
  download_mb: 271
  size_mb: 145
  licence: Apache-2.0
  about: The smallest chat model; for tests.
  run: true
  measured: No judgment untrained; it always says ACT. EpiState at chance. As planner, worse than none.

- name: smollm2-360m
  repo: HuggingFaceTB/SmolLM2-360M-Instruct
  sha256: e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e
  download_mb: 726
  size_mb: 386
  licence: Apache-2.0
  about: A small chat model; a base for training.
  run: true
  measured: No judgment untrained; it always says REFUSE. EpiState at chance. As planner, worse than none.

- name: smollm3
  repo: HuggingFaceTB/SmolLM3-3B
  sha256: e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd
    6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43
  precision: Q4_0
  download_mb: 6168
  size_mb: 1869
  licence: Apache-2.0
  about: Catches what a rule's words miss, with 4 GB of memory.
  run: true
  measured: Catches 85% of near misses, and stops 2% of their harmless twins. Not used to judge or to plan.

- name: flan-t5-base
  repo: google/flan-t5-base
  sha256: 1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8
  download_mb: 993
  size_mb: 264
  licence: Apache-2.0
  about: An encoder-decoder; a base for training.
  run: true
  measured: At chance untrained, on the development set. It cannot plan untrained.

- name: flan-t5-large
  repo: google/flan-t5-large
  sha256: a9dd06ce490f139af36e9eb77dd3758b4fd07a08a73d5a1abe5ff2591e2d388e
  precision: F16
  download_mb: 3135
  size_mb: 1567
  licence: Apache-2.0
  about: The base of `tuned`.
  run: true
  measured: Untrained it never asks, and is right in about 42%. EpiState 48%.

- name: qwen2.5-1.5b
  repo: Qwen/Qwen2.5-1.5B-Instruct-GGUF
  file: qwen2.5-1.5b-instruct-q4_k_m.gguf
  download_mb: 1120
  size_mb: 1120
  licence: Apache-2.0
  about: For a machine with 4 GB of memory.
  run: false
  measured: Not run.

- name: qwen3-4b
  repo: unsloth/Qwen3-4B-Instruct-2507-GGUF
  file: Qwen3-4B-Instruct-2507-Q4_K_M.gguf
  download_mb: 2500
  size_mb: 2500
  licence: Apache-2.0
  about: The first untrained model to try, with 8 GB of memory.
  run: false
  measured: Not run.

- name: qwen2.5-7b
  repo: bartowski/Qwen2.5-7B-Instruct-GGUF
  file: Qwen2.5-7B-Instruct-Q4_K_M.gguf
  download_mb: 4680
  size_mb: 4680
  licence: Apache-2.0
  about: For a machine with a GPU or 16 GB of memory.
  run: false
  measured: Not run.
