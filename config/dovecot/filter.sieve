# Runs mail through `mailfilter filter` at delivery.
require ["editheader", "environment", "variables", "vnd.dovecot.environment", "vnd.dovecot.filter"];

if not filter "mailfilter-filter" ["${env.vnd.dovecot.username}"] {
  # Sieve cannot defer, so the message goes on unfiltered. Its sender must not choose the folder.
  deleteheader "X-Spam-Flag";
  deleteheader "X-Mailfilter-Folder";
}
