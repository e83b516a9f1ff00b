"""Times every interface of the real command. Run it as `python -m benchmarks.speed`."""
