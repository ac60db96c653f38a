"""The groups of tools/benchmark.py, and the small C programs that they time."""
