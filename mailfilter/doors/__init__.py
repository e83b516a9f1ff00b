"""The protocols by which mail reaches the engine."""
