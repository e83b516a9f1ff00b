"""The relay: SMTP or LMTP in; SMTP, LMTP or a Maildir out."""
