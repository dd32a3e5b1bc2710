"""Side-by-side timings. Run each as `python -m benchmarks.NAME` from the repository."""
