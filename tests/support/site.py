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
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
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

    def start(self, *words):
        with self.log.open("a") as log:
            command = [*self.command, *map(str, words)]
            return subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, cwd=self.home.parent
            )

    @contextmanager
    def running(self, *words):
        process = self.start(*words)
        try:
            yield process
        finally:
            process.terminate()
            process.wait(60)

    @contextmanager
    def serving(self, *words):
        self.log.write_text("")
        with self.running(*words or ["serve"], "--port", self.port) as server:
            wait_until(lambda: listening(self.port) or server.poll() is not None, 180, "the server")
            assert server.poll() is None, self.log.read_text()
            yield server


def descendants(pid):
    """The ids and command lines of the processes below this one."""
    listed = subprocess.run(["ps", "-ww", "-eo", "pid=,ppid=,args="], capture_output=True, text=True).stdout
    rows = [line.split(None, 2) for line in listed.splitlines()]
    found, parents = {}, {pid}
    while children := {int(child): words for child, parent, words in rows if int(parent) in parents}:
        found |= children
        parents = set(children)
    return found


def any_alive(pids):
    command = ["ps", "-o", "stat=", "-p", ",".join(map(str, pids))]
    states = subprocess.run(command, capture_output=True, text=True).stdout.split()
    return any(not state.startswith("Z") for state in states)
