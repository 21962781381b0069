# The reader that ships with Homebase.
name: reader
base: sentence-transformers/all-MiniLM-L6-v2
seed: 7
reader:
  written: 150000
  composed: 50000
  public: {topv2: 36000, smcalflow: 4000, massive: 6000, clinc150: 6000}
  sure_from: 0.5
sft:
  learning_rate: 2e-4
  batch: 32
  save_every: 500
