"""This machine's addresses and host names. Nothing is cached, because a laptop changes networks."""

import re
import socket
from ipaddress import ip_address

import ifaddr

# Reserved for documentation (RFC 5737), so only the default route matches it.
ROUTE_PROBE_ADDRESS = ("192.0.2.1", 9)
LOCAL_DOMAINS = ("local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")
TUNNEL_ADAPTER = re.compile(
    r"^(u?tun|tap|wg|ppp|ipsec)|vpn|wireguard|wintun|tailscale|nordlynx", re.IGNORECASE
)
VIRTUAL_ADAPTER = re.compile(r"^(vboxnet|vmnet|virbr|docker|br-|bridge|veth)|virtual", re.IGNORECASE)


def get_default_route_address() -> str | None:
    """Return the source address of the default route. Connecting a UDP socket sends no packet."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect(ROUTE_PROBE_ADDRESS)
            return str(probe.getsockname()[0])
    except OSError:
        return None


def get_lan_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, with the default route's first.

    A VPN can own the default route, but phones cannot reach its address, so tunnels sort last.
    """
    route_address = get_default_route_address()
    adapter_names = {
        ip.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not (ip_address(ip.ip).is_loopback or ip_address(ip.ip).is_link_local)
    }
    return sorted(
        adapter_names,
        key=lambda address: (
            bool(TUNNEL_ADAPTER.search(adapter_names[address])),
            address != route_address,
            bool(VIRTUAL_ADAPTER.search(adapter_names[address])),
            not address.startswith("192.168."),
        ),
    )


def get_own_hosts() -> set[str]:
    """Return the names and addresses of this machine, as they appear in a Host header."""
    host_name = socket.gethostname().lower()
    short_name = host_name.partition(".")[0]
    addresses = (
        ip.ip if isinstance(ip.ip, str) else f"[{ip.ip[0]}]"
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    )
    return {host_name, short_name, *(f"{short_name}.{domain}" for domain in LOCAL_DOMAINS), *addresses}


def is_loopback_host(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
