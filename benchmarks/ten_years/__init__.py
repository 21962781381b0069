"""A home with ten years behind it, and what `benchmarks/speed.py` measures there."""
