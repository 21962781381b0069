"""`homebase-train`: the separate entry point that makes checkpoints. The assistant never imports it."""
