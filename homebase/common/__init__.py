"""Small parts that every layer may use. Each is a module of its own, so that importing one loads no more."""
