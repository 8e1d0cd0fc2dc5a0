"""Addresses and host names. The adapters and the route lookup are mocks."""

import errno
from io import StringIO
from unittest.mock import MagicMock, Mock

import ifaddr
import pytest

from accounts import network
from accounts.site_url import build_absolute_url
from destiny_site.management.commands import serve


@pytest.fixture
def set_network(monkeypatch, settings):
    settings.SITE_URL, settings.ALLOWED_HOSTS = "", ["127.0.0.1", "localhost"]
    settings.LISTEN_HOST, settings.LISTEN_PORT = "0.0.0.0", 8000
    socket_module = MagicMock()
    socket_module.gethostname.return_value = "GM-Laptop"
    monkeypatch.setattr(network, "socket", socket_module)
    probe = socket_module.socket.return_value.__enter__.return_value

    def set_adapters(addresses_by_name, route_address):
        addresses_by_name = {"lo": "127.0.0.1", "unplugged": "169.254.0.9", **addresses_by_name}
        adapters = [
            ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
            for name, address in addresses_by_name.items()
        ]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        probe.getsockname.return_value = (route_address, 50_000)
        probe.connect.side_effect = None if route_address else OSError(errno.ENETUNREACH, "Unreachable")

    set_adapters({"wlan0": "192.168.1.20"}, "192.168.1.20")
    return set_adapters


@pytest.mark.parametrize(
    ("adapters", "route_address", "expected_host"),
    [
        ({"Ethernet 2": "192.168.56.1", "Wi-Fi": "10.0.0.7"}, "10.0.0.7", "10.0.0.7"),
        ({"eth1": "192.168.200.4", "wlan0": "172.20.10.2"}, "172.20.10.2", "172.20.10.2"),
        ({"utun3": "10.8.0.2", "en0": "10.0.0.7"}, "10.8.0.2", "10.0.0.7"),
        ({"WireGuard Tunnel": "192.168.9.2", "Wi-Fi": "10.0.0.7"}, "192.168.9.2", "10.0.0.7"),
        ({"vboxnet0": "192.168.56.1", "wlan0": "10.42.0.1"}, None, "10.42.0.1"),
        ({}, None, "127.0.0.1"),
    ],
    ids=["VirtualBox", "split VPN", "full VPN on macOS", "full VPN on Windows", "no route", "offline"],
)
def test_urls_use_the_address_that_phones_can_reach(set_network, adapters, route_address, expected_host):
    set_network(adapters, route_address)
    assert build_absolute_url("/s/") == f"http://{expected_host}:8000/s/"


def test_the_start_prints_the_address_its_qr_code_and_the_alternatives(db, set_network):
    set_network({"eth1": "192.168.56.1", "wlan0": "192.0.2.7"}, "192.0.2.7")
    output = StringIO()
    serve.Command(stdout=output).print_startup_message(with_demo=False)
    assert "owner: http://192.0.2.7:8000/accounts/link/" in output.getvalue()
    assert "Phones can scan this" in output.getvalue()
    assert "try http://192.168.56.1:8000" in output.getvalue()


def test_a_new_dhcp_address_is_served_and_printed_without_a_restart(db, client, set_network, monkeypatch):
    headers = {"Host": "192.168.1.77:8000"}
    assert client.get("/about/", headers=headers).status_code == 400

    def change_network(seconds):
        if clock.sleep.call_count == 3:
            raise KeyboardInterrupt
        set_network({"wlan0": "192.168.1.77"}, "192.168.1.77")

    clock, output = Mock(sleep=Mock(side_effect=change_network)), StringIO()
    monkeypatch.setattr(serve, "time", clock)
    with pytest.raises(KeyboardInterrupt):
        serve.Command(stdout=output).watch_address()
    assert output.getvalue().count("Aldeia is now at http://192.168.1.77:8000/") == 1
    assert client.get("/about/", headers=headers).status_code == 200


@pytest.mark.parametrize("host", ["gm-laptop", "GM-Laptop.local:8000", "gm-laptop.local.", "gm-laptop.lan"])
def test_the_machines_own_names_are_served(db, client, set_network, host):
    assert client.get("/about/", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["gm-laptop.example", "other.local", "192.168.1.21", "<b>", ".", "*"])
def test_any_other_host_gets_a_page_that_names_the_setting(client, set_network, host):
    response = client.get("/about/", headers={"Host": host})
    assert response.status_code == 400
    assert "set ALDEIA_URL" in response.text
    assert "<b>" not in response.text


def test_the_redirect_to_https_is_temporary_and_skips_loopback_hosts(db, client, settings, set_network):
    settings.SITE_URL = "https://aldeia.example"
    response = client.get("/about/?a=1", headers={"Host": "192.168.1.20:8000"})
    assert (response.status_code, response["Location"]) == (307, "https://aldeia.example/about/?a=1")
    assert "no-store" in response["Cache-Control"]
    for host in ("127.0.0.1:8000", "localhost:8000"):
        assert client.get("/about/", headers={"Host": host}).status_code == 200
