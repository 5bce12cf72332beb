"""Throwaway PostgreSQL, Redis and S3 servers on loopback.

`python -m tests.support.services COMMAND...` runs a command with DATABASE_URL and
CELERY_BROKER_URL set to them.
"""

import http.client
import logging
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


class Postgres:
    def __init__(self, home, durable):
        self.home, self.port, password = home, free_port(), secrets.token_hex(12)
        self.server_url = f"postgres://aril:{password}@127.0.0.1:{self.port}/postgres"
        self.options = f"-h 127.0.0.1 -p {self.port} -k {home} -c fsync={'on' if durable else 'off'}"
        self.user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        Path(home, "password").write_text(password)
        if self.user:
            shutil.chown(home, self.user)
        self.run("initdb", "-Uaril", "-Apassword", "-EUTF8", "--no-locale", "-N", f"--pwfile={home}/password")

    def run(self, program, *arguments, check=True):
        command = [postgres_folder() / program, "-D", f"{self.home}/data", *arguments]
        done = subprocess.run(command, user=self.user, cwd=self.home, check=check, capture_output=True)
        return done.returncode == 0

    def is_running(self):
        return self.run("pg_ctl", "status", check=False)

    def start(self):
        self.run("pg_ctl", "-w", "-l", f"{self.home}/log", "-o", self.options, "start")

    def stop(self, mode="immediate"):
        self.run("pg_ctl", "-m", mode, "stop", check=False)


@contextmanager
def postgres_server(*, durable=False, under=None):
    with tempfile.TemporaryDirectory(prefix="aril-postgres-", dir=under) as home:
        server = Postgres(home, durable)
        server.start()
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def postgres(*, durable=False):
    """Yields the URL of an empty database."""
    with postgres_server(durable=durable) as server:
        yield new_database(server.server_url)


def new_database(server_url):
    name = f"aril_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server_url.rpartition('/')[0]}/{name}"


def redis_command(port):
    return ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]


@contextmanager
def redis(port=None):
    port = port or free_port()
    with subprocess.Popen(redis_command(port), stdout=subprocess.DEVNULL) as server:
        try:
            wait_until(lambda: listening(port), what="Redis")
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.kill()


@contextmanager
def bucket():
    """Yields the variables that point a site at an empty bucket, on a mock of S3."""
    from moto.server import ThreadedMotoServer

    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = ThreadedMotoServer("127.0.0.1", free_port(), verbose=False)
    server.start()
    try:
        endpoint = "http://{}:{}".format(*server.get_host_and_port())
        creation = http.client.HTTPConnection(*server.get_host_and_port())
        creation.request("PUT", "/media")
        assert creation.getresponse().status == 200
        creation.close()
        yield {
            "ARIL_S3_BUCKET": f"media/{secrets.token_hex(4)}",
            "ARIL_S3_ENDPOINT": endpoint,
            "ARIL_S3_REGION": "us-east-1",
            "ARIL_S3_ACCESS_KEY": "test",
            "ARIL_S3_SECRET_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }
    finally:
        server.stop()


if __name__ == "__main__":
    with postgres() as database, redis() as broker:
        environment = os.environ | {"DATABASE_URL": database, "CELERY_BROKER_URL": broker}
        sys.exit(subprocess.run(sys.argv[1:], env=environment).returncode)
