"""The site's own settings, in a throwaway home, less the waits that protect real data."""

# ruff: noqa: E402 - the environment must be set before the settings are read

import atexit
import os
import shutil
import tempfile

os.environ["ARIL_HOME"] = tempfile.mkdtemp(prefix="aril-test-")
atexit.register(shutil.rmtree, os.environ["ARIL_HOME"], ignore_errors=True)
# Playwright keeps an event loop running in the thread that also uses the ORM.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from aril.settings import *  # noqa: F403
from aril.settings import ARIL_HOME, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# These tests run jobs themselves. The ones that use the `site` fixture have a real worker.
CELERY_BROKER_URL = ""

_database = DATABASES["default"]
_database["CONN_MAX_AGE"] = 0
if _database["ENGINE"].endswith("sqlite3"):
    # A file, so that other threads and processes can open it.
    _database["TEST"] = {"NAME": str(ARIL_HOME / "test.sqlite3")}
    _database["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
