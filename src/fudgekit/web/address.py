"""Where the table can be reached, and so which names a request may call it by."""

import socket
from ipaddress import IPv4Address, ip_address
from urllib.parse import urlsplit

from msgspec import Struct

from fudgekit.errors import FudgeError
from fudgekit.text import quoted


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
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if "@" in host or "/" in host:
            return False
        if name == "localhost" or (self.public and name == urlsplit(self.public).hostname):
            return True
        try:
            return ip_address(name).is_loopback or self.lan
        except ValueError:
            own = socket.gethostname().lower().removesuffix(".local")
            return self.lan and name in (own, f"{own}.local")

    def trusts(self, origin: str, host: str) -> bool:
        """Whether a page at this origin is one of ours. A proxy may have rewritten the host."""
        return origin.lower() in (f"http://{host.lower()}", self.public or None)


def parse_public(url: str) -> str:
    """The origin, as browsers write it."""
    try:
        parts = urlsplit(url.strip())
        name, port = (parts.hostname or "").encode("idna").decode(), parts.port
        bare = not (parts.path.strip("/") or parts.query or parts.fragment or parts.username)
        if parts.scheme in ("http", "https") and name and bare:
            usual = port in (None, 443 if parts.scheme == "https" else 80)
            return f"{parts.scheme}://{f'[{name}]' if ':' in name else name}{'' if usual else f':{port}'}"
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
