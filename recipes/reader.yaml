# The reader that ships with Homebase.
name: reader
base: sentence-transformers/all-MiniLM-L12-v2
size: {parameters: 33e6, layers: 12, width: 384, vocabulary: 30522, bits: 32}
seed: 7
reader:
  written: 250000
  composed: 90000
  public: {topv2: 52000, smcalflow: 7000, massive: 8000, clinc150: 8000}
  sure_from: 0.5
sft:
  learning_rate: 2.5e-4
  batch: 48
  save_every: 500
