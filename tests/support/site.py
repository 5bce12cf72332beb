"""A real Aril in processes of its own, driven as a user would from a shell."""

import os
import subprocess
import sys
from contextlib import contextmanager

from tests.support.services import free_port, listening, wait_until


class Site:
    def __init__(self, home, database_url="", broker_url="", command=(sys.executable, "-m", "aril")):
        self.home, self.command, self.port = home, command, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = home.with_suffix(".log")
        self.environment = os.environ | {
            "ARIL_HOME": str(home),
            "ARIL_URL": self.url,
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
            "DJANGO_SETTINGS_MODULE": "aril.settings",
        }

    def run(self, *words, check=True, **options):
        command = [*self.command, *map(str, words)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, **options)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def python(self, code):
        """Run code inside the site, and return what it printed."""
        command = [sys.executable, "-c", f"from aril.console import open_site; open_site()\n{code}"]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    @contextmanager
    def serving(self, *words):
        command = [*self.command, *map(str, words or ["serve"]), "--port", str(self.port)]
        with self.log.open("w") as log:
            server = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, cwd=self.home.parent
            )
        try:
            wait_until(lambda: listening(self.port) or server.poll() is not None, 180, "the server")
            assert server.poll() is None, self.log.read_text()
            yield server
        finally:
            server.terminate()
            server.wait(60)
