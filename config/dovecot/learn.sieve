# Teaches mailfilter the folder that a message was moved to. The move succeeds even if this fails.
require ["copy", "environment", "imapsieve", "variables", "vnd.dovecot.pipe"];

if environment :matches "imap.user" "*" { set "user" "${0}"; }
if environment :matches "imap.mailbox" "*" { set "folder" "${0}"; }

pipe :copy :try "mailfilter-learn" ["${user}", "${folder}"];
