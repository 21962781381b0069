"""Steps on their way: taken in, answered, run and ended."""
