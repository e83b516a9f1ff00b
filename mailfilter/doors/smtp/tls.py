"""The TLS settings of both sides, loaded once so that a mistake shows at start or reload."""

import os
import ssl

from mailfilter.config.serve import ServeSettings
from mailfilter.errors import Failure


def server_context(settings: ServeSettings) -> ssl.SSLContext | None:
    if settings.tls_certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.tls_certificate, settings.tls_key, password="")  # never prompt
    except OSError as error:
        mend = "serve.tls_certificate and serve.tls_key must name a PEM certificate and its unencrypted key"
        raise Failure(f"{settings.tls_certificate}: {error.strerror}; {mend}", os.EX_CONFIG) from None
    return context


def client_context(settings: ServeSettings) -> ssl.SSLContext | None:
    if not settings.next_hop_starttls:
        return None
    try:
        context = ssl.create_default_context(cafile=settings.next_hop_authorities)
    except OSError as error:
        mend = "serve.next_hop_authorities must name a file of PEM certificates"
        raise Failure(f"{settings.next_hop_authorities}: {error.strerror}; {mend}", os.EX_CONFIG) from None
    if not settings.next_hop_verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    return context
