"""Words, in English and Japanese, and text made safe to show."""
