"""Speed and memory, each figure beside its peer. Run `python -m benchmarks [NAME...]`."""
