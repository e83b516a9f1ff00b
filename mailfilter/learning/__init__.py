"""From mailboxes and corrections to lessons, and from lessons to models."""
