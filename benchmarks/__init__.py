"""Measurements. Run each with `python -m benchmarks.NAME`, with nothing else on the machine."""
