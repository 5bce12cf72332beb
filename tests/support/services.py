"""A throwaway PostgreSQL and Redis on loopback.

`python -m tests.support.services COMMAND...` runs a command with DATABASE_URL and
CELERY_BROKER_URL set to them.
"""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psycopg


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} seconds for {what}.")
        time.sleep(0.05)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def postgres_folder():
    """Debian keeps the server's programs off the PATH."""
    found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    return found and Path(found).parent


@contextmanager
def postgres(*, durable=False):
    """Yields the URL of an empty database."""
    programs, port, password = postgres_folder(), free_port(), secrets.token_hex(12)
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="aril-postgres-") as home:
        Path(home, "password").write_text(password)
        if user:
            shutil.chown(home, user)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{home}/data", *arguments]
            subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

        run(
            "initdb",
            "-U",
            "aril",
            "-A",
            "password",
            f"--pwfile={home}/password",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        options = f"-h 127.0.0.1 -p {port} -k {home} -c fsync={'on' if durable else 'off'}"
        run("pg_ctl", "-w", "-l", f"{home}/log", "-o", options, "start")
        try:
            yield new_database(f"postgres://aril:{password}@127.0.0.1:{port}/postgres")
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def new_database(server_url):
    name = f"aril_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


@contextmanager
def redis(port=None):
    port = port or free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listening(port), what="Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        environment = os.environ | {"DATABASE_URL": database, "CELERY_BROKER_URL": broker}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
