"""The address guard: which addresses are this machine's, which are private, and which are public."""

import ipaddress
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class PrivateAddress(Exception):
    """An address, or a redirect from it, leads into a private network."""


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def is_public(ip: str) -> bool:
    """Whether an IP address is one of the open internet, also when it wraps an IPv4 address."""
    address = ipaddress.ip_address(ip.partition("%")[0])
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(str(inner))
        if address.is_site_local:
            return False
    return address.is_global and not (address.is_multicast or address.is_reserved)


def refuse_private(event: str, info: dict[str, Any]) -> None:
    """An httpx2 trace callback. It checks the socket as well as the name, whose second look-up may differ."""
    if event.endswith("connect_tcp.started"):
        found = socket.getaddrinfo(info["host"], info["port"], type=socket.SOCK_STREAM)
        if not all(is_public(str(place[4][0])) for place in found):
            raise PrivateAddress
    elif event.endswith("connect_tcp.complete"):
        stream = info["return_value"]
        if not is_public(stream.get_extra_info("server_addr")[0]):
            stream.close()
            raise PrivateAddress
