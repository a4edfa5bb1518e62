import pytest

from pages.data.common import run


@pytest.fixture(scope="session")
def translator():
    """The app's own, so that a figure's numbers can be held to every bit. test_half.py ties it to the plain model."""
    return run.translator()
