# Every setting, at its default. No file is needed; keep only the lines that you change.
# Flags override the environment, which overrides this file. A key without a value is unset.
# server.yaml, beside this file, is a short start for a mail server.

state:            # lessons, models and history; ~/.local/state/mailfilter ($MAILFILTER_STATE)
database:         # postgresql://..., for several servers; else SQLite ($MAILFILTER_DATABASE)

serve:                          # docs/relay.md
  listen: 127.0.0.1:10025       # HOST:PORT, unix:PATH, or off
  next_hop:                     # smtp://HOST:PORT, lmtp://HOST:PORT or maildir:PATH; else a Maildir in the state
  web:                          # the other listeners are off until they have an address
  milter:
  spamd:
  hostname:                     # in greetings; else this machine's
  workers:                      # else one for each core
  trusted_networks: []          # listening beyond loopback needs these, or local_domains
  local_domains: []
  tls_certificate:              # with tls_key, offers STARTTLS
  tls_key:
  next_hop_starttls: false
  next_hop_verify: true
  next_hop_authorities:         # a PEM file; else the system's
  max_message_bytes: 52428800
  max_recipients: 1000
  max_connections: 500
  idle_seconds: 300
  next_hop_seconds: 90
  analysis_seconds: 5           # after this, a message is delivered as unsure
  drain_seconds: 60

doors:                          # docs/doors.md
  control:                      # the socket by which other accounts reach learn, forget and filter
  delegates: []                 # accounts that may act for any user, such as vmail
  milter_own_hosts: [127.0.0.1, "::1"]   # their mail is outbound, and left alone
  spamd_tell: false             # lets spamc teach

spam:                           # docs/spam.md
  threshold: 0.99               # spam from this probability up
  unsure_threshold: 0.2         # ham below this
  subject_tag:                  # such as "[SPAM]"; breaks DKIM signatures
  reject_threshold:             # refuses mail from this probability up, such as 0.9999
  trusted_authserv_id:          # your server's name in Authentication-Results, such as mx.example.org
  phrases: []                   # extra features, matched as written: ["only $", 今すぐ]
  allow: []                     # addresses and domains: [billing@example.com, example.edu]
  block: []
  rules: []
  # rules:
  #   - {name: coins, contains: crypto wallet, score: 3}
  #   - {name: blaster, header: X-Mailer, contains: Blaster, score: 2}

folders:                        # docs/folders.md
  enabled: true
  precision: 0.93               # routes only where at least this share is expected to be right
  penalty: l2                   # or l1

summary:                        # docs/summaries.md
  enabled: true
  chars: 100
  japanese_chars: 45
  keywords: 5
  weighting: tfidf              # or hgs, or hgs-single
  lead: true                    # favours the first paragraph, and each paragraph's first sentence

users:                          # docs/configuration.md; with none, there is one model
  accounts: {}
  # accounts:
  #   sales: [sales@example.org, shop@example.net]
  domains: []                   # every address in these domains is a user
  detail_separators: "+"
  share_lessons: false          # whether users' spam and ham lessons also teach the site

learning:                       # docs/learning.md
  settle_days: 3                # mail left in INBOX teaches once it was seen and kept this long
  withdraw_days: 30
  folders: {}                   # roles that differ from the usual: {Quarantine: junk, Old: ham}
  imap_password_file:           # or $MAILFILTER_IMAP_PASSWORD
  imap_ca_file:

history:                        # docs/web.md
  enabled: true
  days: 30
  max_entries: 1000000
  extract_days: 7               # how long a message can still be corrected from the web pages
  max_extracts: 200000

web:
  url:                          # how browsers reach the pages, if not at the listening address
