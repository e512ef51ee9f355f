"""Where the service may listen, and with what certificate."""

import ssl
from pathlib import Path

from doxa.model.errors import InvalidArgument
from doxa.settings import Settings, is_loopback


def check_exposure(settings: Settings) -> None:
    listen, cert, key = settings.listen, settings.tls_cert, settings.tls_key
    if bool(cert) != bool(key):
        raise InvalidArgument("TLS needs both DOXA_TLS_CERT and DOXA_TLS_KEY; set the other one.")
    if listen and not listen.rpartition(":")[0]:
        raise InvalidArgument(f"DOXA_LISTEN={listen} is not host:port; write it like 127.0.0.1:7443.")
    if listen and not is_loopback(listen) and not cert:
        raise InvalidArgument(
            f"DOXA_LISTEN={listen} reaches beyond this machine; set DOXA_TLS_CERT and DOXA_TLS_KEY, "
            "or listen on 127.0.0.1."
        )
    if cert:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
        except OSError as error:
            raise InvalidArgument(
                f"DOXA_TLS_CERT and DOXA_TLS_KEY cannot be used ({error.strerror}); name a certificate and "
                "its own key, in PEM and with no password."
            ) from None


def name_in(cert: Path) -> str:
    """A host that it vouches for. The home's own clients expect that, wherever they find the service."""
    from cryptography import x509  # only TLS needs it

    extensions = x509.load_pem_x509_certificate(cert.read_bytes()).extensions
    lists = (each.value for each in extensions if isinstance(each.value, x509.SubjectAlternativeName))
    hosts = (name.value for each in lists for name in each if isinstance(name, x509.DNSName | x509.IPAddress))
    if host := next(hosts, None):
        return str(host).replace("*", "doxa")
    raise InvalidArgument("DOXA_TLS_CERT names no host; make one with a subjectAltName.")
