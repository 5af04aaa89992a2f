"""Who can reach the server: its address, TLS and tokens."""

import errno
import ipaddress
import os
import re
import socket
import ssl
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import grpc

from linkwalk_client.errors import InvalidInput, SetupError

LOOPBACK_ORIGIN = r"https?://(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?"


@dataclass(frozen=True)
class Tls:
    """The files of the server's TLS settings. With `client_ca`, callers need a certificate that it signed."""

    cert: Path
    key: Path
    client_ca: Path | None = None

    def context(self) -> ssl.SSLContext:
        """Return the settings for HTTPS."""
        try:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=self.client_ca)
            context.load_cert_chain(self.cert, self.key, password="")
        except ssl.SSLError as error:
            raise SetupError(
                f"cannot use the TLS files ({error.reason or 'not PEM'}); give PEM certificates, "
                "and the server certificate's own key with no password"
            ) from error
        context.verify_mode = ssl.CERT_REQUIRED if self.client_ca else ssl.CERT_NONE
        return context

    def credentials(self) -> grpc.ServerCredentials:
        """Return the settings for gRPC."""
        self.context()  # gRPC would report a bad file as a port that it cannot bind
        roots = self.client_ca.read_bytes() if self.client_ca else None
        return grpc.ssl_server_credentials(
            [(self.key.read_bytes(), self.cert.read_bytes())], roots, bool(roots)
        )


def tls_of(cert: Path | None, key: Path | None, client_ca: Path | None) -> Tls | None:
    """Return the TLS files that the flags name, or None if they name none."""
    if cert and key:
        return Tls(cert, key, client_ca)
    if cert or key or client_ca:
        raise InvalidInput("TLS needs both --tls-cert and --tls-key")
    return None


def read_tokens(path: Path | None) -> list[str]:
    """Read the tokens of the file and of LINKWALK_TOKENS. There is no flag, since anyone can read a process's
    arguments.
    """
    listed = path.read_text(encoding="utf-8-sig", errors="replace").split() if path else []
    if path and not listed:
        raise InvalidInput(f"{path} holds no token; put one on each line")
    tokens = [*listed, *os.environ.get("LINKWALK_TOKENS", "").replace(",", " ").split()]
    if not all(token.isascii() and token.isprintable() for token in tokens):
        raise InvalidInput("tokens must be printable ASCII, in a file saved as UTF-8")
    return tokens


def reserve(host: str, port: int, flag: str) -> socket.socket:
    """Bound and not yet listening, so that until the server is warm a connection is refused, and not reset."""
    reserved = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    try:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind((host, port))
        return reserved
    except OSError as error:
        reserved.close()
        if error.errno == errno.EADDRINUSE:
            raise SetupError(
                f"port {port} is in use; stop what holds it, or choose another {flag}"
            ) from error
        raise SetupError(f"cannot listen on {host} port {port} ({error}); check --host and {flag}") from error


def exposure(host: str, tls: Tls | None, tokens: Sequence[str]) -> list[str]:
    """Return what to warn of before listening on the host."""
    warnings = []
    if not tls:
        warnings.append("listening beyond loopback without TLS; set --tls-cert and --tls-key")
    if is_open(host, tls, tokens):
        warnings.append("anyone who reaches this address can call; set --token-file or --client-ca")
    return [] if _is_loopback(host) else warnings


def is_open(host: str, tls: Tls | None, tokens: Sequence[str]) -> bool:
    """Return whether anyone on the network can call."""
    return not (_is_loopback(host) or tokens or (tls and tls.client_ca))


def own_names(host: str, tokens: Sequence[str], listed: Sequence[str]) -> frozenset[str] | None:
    """Return the `Host` names to answer, or None for any.

    A web page can point its own name at loopback and then read the replies, unless a token stops it.
    """
    if tokens or not _is_loopback(host):
        return None
    return frozenset(map(host_name, ("localhost", "127.0.0.1", "[::1]", address(host, 0), *listed)))


def host_name(given: str) -> str:
    """Return a host's name, less any scheme and port."""
    return re.sub(r"\.?(:\d*)?/?$", "", given.strip().lower().rpartition("://")[2], count=1)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def address(host: str, port: int) -> str:
    """Return HOST:PORT, with brackets round an IPv6 address."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def allowed_origins(listed: Sequence[str]) -> list[str]:
    """Spell the values of `--allow-origin` as a browser does in its `Origin` header."""
    origins = [origin.strip().lower().removesuffix("/") for origin in listed]
    for origin in origins:
        if origin != "*" and not re.fullmatch(r"https?://(\[[\da-f:]+\]|[\w.-]+)(:\d+)?", origin):
            raise InvalidInput(
                f"--allow-origin: {origin[:100]!r} is not like https://refine.example.org:3333"
            )
    return [re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", origin) for origin in origins]
