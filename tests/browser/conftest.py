import pytest
from browsing import FLAGS, Evening, chromium_path
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser():
    path = chromium_path()
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture
def empty(browser):
    with Evening(browser) as evening:
        yield evening


@pytest.fixture
def example(browser):
    with Evening(browser, example=True) as evening:
        yield evening
