"""The commands behind the figures in docs/results.md. Run each as ``python -m benchmarks.NAME``."""
