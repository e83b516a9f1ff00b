"""The review pages, metrics and health."""
