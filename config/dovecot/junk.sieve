# Files spam in the user's own Junk folder, whatever its name.
require ["fileinto", "mailbox", "special-use", "variables"];

if header :is "X-Spam-Flag" "YES" {
  if allof (header :matches "X-Mailfilter-Folder" "?*", mailboxexists "${0}") {
    fileinto "${0}";
  } else {
    fileinto :specialuse "\\Junk" :create "Junk";
  }
}
