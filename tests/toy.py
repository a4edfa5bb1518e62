"""For tests of the lessons that train live."""

from unittest.mock import patch

from playwright.sync_api import expect
from streamlit.runtime.pages_manager import PagesManager

from model.toy import jobs
from pages.ui.live import TRAINER
from tests.driver import PATIENCE_MS
from tests.headless import Shown, show


def show_trained(lesson, /, **params):
    """The lesson once the experiment that these parameters start has ended. AppTest has no timer to renew a lease."""
    with patch.object(jobs, "LEASE_SECONDS", 600), patch.object(PagesManager, "is_pages_directory_enabled", False):
        app = show(lesson, **params).app
        if thread := TRAINER.thread:
            thread.join()
        return Shown(app.run())


def says(locator, text):
    expect(locator).to_contain_text(text, timeout=PATIENCE_MS)
