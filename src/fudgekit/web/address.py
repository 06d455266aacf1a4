"""Where the table can be reached, and so which names a request may call it by."""

import re
import socket
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

from msgspec import Struct

from fudgekit.errors import FudgeError
from fudgekit.text import quoted

_HOST = re.compile(r"([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?")
"""Nothing else may pass, since a host is written into the content security policy."""


class Address(Struct, frozen=True):
    port: int
    lan: bool = False
    public: str = ""
    """The origin of a proxy or a tunnel in front of the table."""
    nearby: tuple[str, ...] = ()
    """This machine's addresses on its networks, the likeliest first."""

    @property
    def local(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def shared(self) -> str | None:
        """What a phone can open, if anything."""
        return self.public or (f"http://{self.nearby[0]}:{self.port}" if self.lan and self.nearby else None)

    def knows(self, host: str) -> bool:
        """A stranger's name that resolves to this machine is refused. A number cannot be such a name."""
        if not (found := _HOST.fullmatch(host.lower())):
            return False
        name = found[1].strip("[]")
        if name == "localhost" or (self.public and name == urlsplit(self.public).hostname):
            return True
        try:
            return ip_address(name).is_loopback or self.lan
        except ValueError:
            own = socket.gethostname().lower().removesuffix(".local")
            return self.lan and name in (own, f"{own}.local")

    def trusts(self, origin: str, host: str) -> bool:
        """Whether a page at this origin is one of ours. A proxy may have rewritten the host."""
        own = self.public if self.is_secure(host) else f"http://{host.lower()}"
        return origin.lower() in (own, self.public or None)

    def is_secure(self, host: str) -> bool:
        """Whether this is the host of the proxy, and that is reached by HTTPS."""
        return self.public == f"https://{host.lower().removesuffix(':443')}"


def parse_public(url: str) -> str:
    """The origin, as browsers write it."""
    try:
        parts = urlsplit(url.strip())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        host = f"[{name}]" if ":" in name else name
        if parts.scheme in ("http", "https") and _HOST.fullmatch(host) and bare:
            usual = port in (None, 443 if parts.scheme == "https" else 80)
            return f"{parts.scheme}://{host}{'' if usual else f':{port}'}"
    except ValueError:
        pass
    raise FudgeError(
        f"{quoted(url)} is not a site's address. Give one with no path, such as https://table.example.org."
    )


def nearby_addresses() -> tuple[str, ...]:
    """Read from the network adapters, so nothing is sent. Home networks come first, and virtual adapters last."""
    import ifaddr

    found = []
    for adapter in ifaddr.get_adapters():
        virtual = any(
            word in adapter.nice_name.lower() for word in ("docker", "br-", "veth", "vir", "vm", "vbox", "tun")
        )
        for address in (IPv4Address(one.ip) for one in adapter.ips if isinstance(one.ip, str)):
            if not (address.is_loopback or address.is_link_local):
                found.append((virtual, not str(address).startswith("192.168."), not address.is_private, str(address)))
    return tuple(entry[-1] for entry in sorted(found))
