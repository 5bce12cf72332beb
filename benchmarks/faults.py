"""Break a running site while simulated annotators work, and check that nothing is lost.

    python -m benchmarks.faults [FAULT ...] [--postgres] [--small-disk FOLDER] [--items N]

The full disk needs a small file system of its own, which this script fills:

    sudo mount -t tmpfs -o size=600m tmpfs FOLDER
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from aril.console import load_django
from benchmarks.annotators import Case, prepare, study_for
from tests.support import services
from tests.support.site import Site

ITEMS_TO_LABEL = 20_000
LARGEST_SMALL_DISK = 2 << 30


def start_redis(port):
    server = subprocess.Popen(services.redis_command(port), stdout=subprocess.DEVNULL)
    services.wait_until(lambda: services.listening(port), what="Redis")
    return server


def set_up(stack, args):
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    disk = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=args.small_disk)))
    disk.chmod(0o711)
    site, postgres, redis_port = Site(disk / "home"), None, services.free_port()
    site.log = folder / "site.log"
    if args.postgres:
        postgres = stack.enter_context(services.postgres_server(durable=True, under=disk))
        site.environment["DATABASE_URL"] = services.new_database(postgres.server_url)
        site.environment["CELERY_BROKER_URL"] = f"redis://127.0.0.1:{redis_port}/0"
    link = prepare(site, folder, Case(items=ITEMS_TO_LABEL))
    items = (f"i{n},Item {n}\n" for n in range(args.items))
    (folder / "items.csv").write_text("id,text\n" + "".join(items))
    (folder / "study.yaml").write_text(json.dumps(study_for(Case(refits=False))))
    site.run("project", "create", folder / "study.yaml", "--slug", "bulk")
    os.environ.update(site.environment)
    load_django()
    from benchmarks.fault_rig import Rig

    return stack.enter_context(closing(Rig(site, link, postgres, partial(start_redis, redis_port), disk)))


def main(args):
    with ExitStack() as stack:
        rig, passed = set_up(stack, args), False
        from benchmarks.fault_cases import FAULTS

        lacking = {"postgresql": not args.postgres, "redis": not args.postgres, "disk": not args.small_disk}
        try:
            for name in dict.fromkeys(["import", *(args.faults or FAULTS)]):
                figures = {"not run": True} if lacking.get(name) else rig.under_load(FAULTS[name])
                print(f"{name:11}", json.dumps(figures), flush=True)
                if figures.get("wrong"):
                    return 1
            passed = True
        finally:
            if not passed:
                print(rig.site.log.read_text()[-20_000:], file=sys.stderr)
    return 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "faults", nargs="*", help="fit, web, supervisor, postgresql, redis, disk, twice, backup"
    )
    parser.add_argument("--postgres", action="store_true", help="with Redis and Celery")
    parser.add_argument("--small-disk", type=Path, help="a folder on a file system that may be filled")
    parser.add_argument("--items", type=int, default=5000, help="in the project that is imported and fitted")
    arguments = parser.parse_args()
    if arguments.small_disk and shutil.disk_usage(arguments.small_disk).total > LARGEST_SMALL_DISK:
        parser.error("--small-disk must be a file system of at most 2 GB, since it will be filled.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers are stopped too
    sys.exit(main(arguments))
