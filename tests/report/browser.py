import os
import shutil
import subprocess

import pytest

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
QUIET = "gpu background-networking component-update quic sync"


def in_browser(page, folder):
    """The page's markup, once its scripts have run."""
    options = ["--headless", "--no-first-run", *(f"--disable-{feature}" for feature in QUIET.split())]
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *options, *as_root, f"--user-data-dir={folder}/profile", "--dump-dom", page.as_uri()]
    return subprocess.check_output(command, encoding="utf-8", timeout=90)
