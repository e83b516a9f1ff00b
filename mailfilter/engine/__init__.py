"""The one call that turns bytes into an assessment."""
