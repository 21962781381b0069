# The reader that ships with Homebase: the run of `reader`, taught the kinds of request that it misread.
name: reader-corrected
base: sentence-transformers/all-MiniLM-L12-v2
size: {parameters: 33e6, layers: 12, width: 384, vocabulary: 30522, bits: 32}
seed: 8
reader:
  starts_from: reader
  files:
    - ../corpus/corrections/events-drivers-tasks.txt
    - ../corpus/corrections/holding-back.txt
    - ../corpus/corrections/lists-meals-money.txt
  file_weight: 12
  written: 20000
  composed: 3500
  public: {topv2: 3000, smcalflow: 1000, massive: 700, clinc150: 700}
sft:
  learning_rate: 7e-5
  batch: 48
  save_every: 200
