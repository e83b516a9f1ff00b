"""What every section of the config has in common."""

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A section's `__post_init__` may raise ValueError, naming the key and the mend."""
