# A mail server's /etc/mailfilter/mailfilter.yaml. Other accounts read it to find the control
# socket, so keep it readable, and keep passwords out of it.

state: /var/lib/mailfilter

# For several servers; docs/cluster.md has the password file.
# database: postgresql://mailfilter@db.example.org/mailfilter?passfile=/etc/mailfilter/pgpass

serve:
  # Keep the lines of your recipe. The service does not start while the relay has no next hop.

  # Postfix, after-queue or before-queue:
  # next_hop: smtp://127.0.0.1:10026

  # LMTP in front of Dovecot:
  # next_hop: lmtp://unix:/run/dovecot/lmtp

  # No relay, only a milter or spamd:
  # listen: off
  # milter: 127.0.0.1:11332

doors:
  control: /run/mailfilter/control
  # The account under which Dovecot handles mail.
  delegates: [vmail]

# Each address in these domains gets models of its own. Set it if the server has more than one
# person: otherwise all share one model, and see each other's folder names in their headers.
# users:
#   domains: [example.org]
