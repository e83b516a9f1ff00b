"""A line that says what a message is about."""
