"""Raw mail: reading it into a Message, and editing its header block."""
