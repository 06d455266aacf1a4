import pytest
from served import opening_sites


@pytest.fixture
def sites(monkeypatch):
    with opening_sites(monkeypatch) as open_site:
        yield open_site


@pytest.fixture
def site(sites):
    return sites()
