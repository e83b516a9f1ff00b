"""What the models see of a message."""
