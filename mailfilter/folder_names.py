"""The two folders that every mailbox has. Elsewhere too, names are Unicode with "/" between levels."""

INBOX = "INBOX"
JUNK = "Junk"  # until the user's mailbox shows that theirs has another name
