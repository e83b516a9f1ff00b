# Files mail in the folder that mailfilter names, if there is one.
require ["fileinto", "mailbox", "variables"];

set "folder" "INBOX";
if header :matches "X-Mailfilter-Folder" "?*" { set "folder" "${0}"; }

# The header has "/" between levels, and Dovecot may have ".". Sieve has no loop, so there is
# one line for each level.
set "dotted" "${folder}";
if string :matches "${dotted}" "*/*" { set "dotted" "${1}.${2}"; }
if string :matches "${dotted}" "*/*" { set "dotted" "${1}.${2}"; }
if string :matches "${dotted}" "*/*" { set "dotted" "${1}.${2}"; }
if string :matches "${dotted}" "*/*" { set "dotted" "${1}.${2}"; }
if string :matches "${dotted}" "*/*" { set "dotted" "${1}.${2}"; }

if mailboxexists "${folder}" {
  if not string :is "${folder}" "INBOX" { fileinto "${folder}"; }
} elsif mailboxexists "${dotted}" {
  fileinto "${dotted}";
} elsif mailboxexists "INBOX.${dotted}" {
  fileinto "INBOX.${dotted}";
}
