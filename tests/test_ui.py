"""The server of `synergy ui`: its start, its end, and whom it lets in."""

import pytest

from synergy.web.pages import NAVIGATION


def test_every_screen_opens_with_nothing_set_up(client, bare_machine):
    for address, name in NAVIGATION.items():
        assert f'aria-current="page">{name}<' in client.get(address).text


@pytest.mark.heavy
def test_the_cookie_takes_the_tokens_place(serve, tab):
    server = serve()
    tab.open(server).click("nav a", "Live")
    tab.wait_for("[aria-current]", "Live")
    tab.driver.back()
    assert tab.driver.current_url == server.origin + "/"
