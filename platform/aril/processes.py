"""The processes of a running site, started together and stopped together."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence

from django.conf import settings

from aril.console import fail

Command = Sequence[str]

WEB_THREADS = 3
STOP_SECONDS = 15


def module_command(*words: str) -> Command:
    # -P keeps the working folder off the import path, where a user's `projects` folder could hide ours.
    return [sys.executable, "-P", "-m", *words]


def web_command(host: str, port: int, processes: int | None) -> Command:
    return module_command(
        "granian",
        "aril.wsgi:application",
        "--interface=wsgi",
        f"--host={host}",
        f"--port={port}",
        f"--workers={processes or min(os.cpu_count() or 1, 4)}",
        f"--blocking-threads={WEB_THREADS}",
        "--backpressure=1024",
        "--respawn-failed-workers",
        "--workers-kill-timeout=5",
        f"--working-dir={settings.ARIL_HOME}",
        "--log-level=error",
    )


def celery_command(slots: int) -> Command:
    return module_command(
        "celery", "--quiet", "--app=aril.celery", "worker", f"--concurrency={slots}", "--without-gossip"
    )


def is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True


def supervise(commands: Sequence[Command], meanwhile: Callable[[], object]) -> None:
    """Run the commands until one ends or this process is told to stop, calling `meanwhile` often."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    environment = os.environ | {"ARIL_HOME": str(settings.ARIL_HOME)}
    children = [subprocess.Popen(command, env=environment) for command in commands]
    try:
        while all(child.poll() is None for child in children):
            meanwhile()
            time.sleep(0.1)
        fail("A part of Aril stopped, so the rest was stopped too. The reason is above.")
    except KeyboardInterrupt:
        pass
    finally:
        stop(children)


def stop(children: Sequence[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    for child in children:
        try:
            child.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()


def require_free_port(host: str, port: int) -> None:
    # The web server shares its port between processes, so it would not notice another copy there.
    if is_listening(host, port):
        fail(f"Port {port} is in use. Stop the program that uses it, or choose another with --port.")


def serve_site(host: str, port: int, *, processes: int | None, worker: bool, greeting: str) -> None:
    require_free_port(host, port)
    commands = [web_command(host, port, processes)]
    if worker:
        commands.append(module_command("aril", "worker"))
    greeted = False

    def greet_when_ready() -> None:
        nonlocal greeted
        if not greeted and is_listening(host, port):
            print(greeting, flush=True)
            greeted = True

    supervise(commands, greet_when_ready)
