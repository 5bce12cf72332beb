"""Every timing in one run: pages, API, commands and library, small and large, on both databases.

    python -m benchmarks [NAME ...] [--crowd-kit PYTHON] [--potato COMMAND]

The whole run takes about an hour. Each peer lives in an environment of its own, and is timed just before or
beside the same job in Aril. The other scripts in this folder measure accuracy, and are run by themselves.
"""

import argparse
import os
import shlex
import subprocess
import sys

from tests.support import services

ON_BOTH_DATABASES = {
    "staff_pages": [],
    "result_pages": [],
    "import_export": ["--sizes", "30000", "100000", "1000000"],
}
OTHERS = {
    "analysis_speed": ["--answers", "3000", "1000000"],
    "survey_pages": [],
    "backups": [],
    "questions": [],
    "bootstrap_speed": [],
}


def run(name, *words, database_url=""):
    print(f"\n== {name} {' '.join(words)}{' on PostgreSQL' if database_url else ''}", flush=True)
    environment = os.environ | {"DATABASE_URL": database_url, "CELERY_BROKER_URL": ""}
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *words], env=environment, check=True)


def main():
    names = ["annotators", "aggregation_speed", *ON_BOTH_DATABASES, *OTHERS]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="|".join(names))
    parser.add_argument("--crowd-kit", metavar="PYTHON", help="a Python that has crowd-kit")
    parser.add_argument("--potato", metavar="COMMAND", help="a command that puts Potato under the same load")
    args = parser.parse_args()
    for name in args.names or names:
        if name == "annotators":
            if args.potato:
                subprocess.run(shlex.split(args.potato), check=True)
            run(name)
            run(name, "--postgres")
        elif name == "aggregation_speed":
            run(name, *(["--peer", args.crowd_kit] if args.crowd_kit else []))
        elif name in ON_BOTH_DATABASES:
            run(name, *ON_BOTH_DATABASES[name])
            with services.postgres(durable=True) as url:
                run(name, *ON_BOTH_DATABASES[name], database_url=url)
        else:
            run(name, *OTHERS[name])


if __name__ == "__main__":
    main()
