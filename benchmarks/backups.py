"""Time and memory of `aril backup` and `aril restore`, from SQLite to PostgreSQL and back.

python -m benchmarks.backups [--answers N]
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.annotators import Case, prepare
from tests.support import services
from tests.support.site import Site


def measure(what, site, *words):
    began = time.monotonic()
    _, status, used = os.wait4(site.start(*words).pid, 0)
    assert status == 0, site.log.read_text()
    seconds, cpu, megabytes = time.monotonic() - began, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024
    print(f"{what:24}{seconds:6.1f} s {cpu:6.1f} s of CPU {megabytes:5.0f} MB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--answers", type=int, default=1_000_000)
    items = parser.parse_args().answers // 3
    with tempfile.TemporaryDirectory() as name, services.postgres(durable=True) as url:
        folder = Path(name)
        first, moved, back = Site(folder / "first"), Site(folder / "moved", url), Site(folder / "back")
        # A child's peak memory starts from its parent's, so the rows are made in another process.
        with ProcessPoolExecutor(1) as maker:
            maker.submit(prepare, first, folder, Case(items=items, complete_before=1)).result()
        measure("backup of SQLite", first, "backup", folder / "one.zip")
        measure("restore to PostgreSQL", moved, "restore", folder / "one.zip")
        measure("backup of PostgreSQL", moved, "backup", folder / "two.zip")
        measure("restore to SQLite", back, "restore", folder / "two.zip")
        print(back.log.read_text().splitlines()[0], f"{(folder / 'two.zip').stat().st_size >> 20} MB")
