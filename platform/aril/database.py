"""Bringing the database up to date."""

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    # Two commands may start together on an empty home.
    with (settings.ARIL_HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        if needs_migrating():
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
