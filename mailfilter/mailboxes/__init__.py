"""Where people keep mail: files, Maildirs, mboxes and IMAP."""
