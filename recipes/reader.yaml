# A reader, from a pretrained encoder. `reader-corrected` goes on from it.
name: reader
base: sentence-transformers/all-MiniLM-L12-v2
size: {parameters: 33e6, layers: 12, width: 384, vocabulary: 30522, bits: 32}
seed: 7
reader:
  written: 180000
  composed: 50000
  public: {topv2: 42000, smcalflow: 6000, massive: 7000, clinc150: 7000}
sft:
  learning_rate: 2.5e-4
  batch: 48
  save_every: 500
