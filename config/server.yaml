# A mail server's /etc/mailfilter/mailfilter.yaml. Other accounts read it to find the control
# socket, so keep it readable, and put a database URL in /etc/mailfilter/environment instead.

state: /var/lib/mailfilter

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

# Each address in these domains gets models of its own. Without this, everyone shares one.
# users:
#   domains: [example.org]
