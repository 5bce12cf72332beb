"""The database, the job broker, file storage, logs and metrics."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.conf import global_settings
from django.core.exceptions import ImproperlyConfigured

from aril.settings.home import HOME, env, one_of

_url = env.str("DATABASE_URL", default="")
if _url and not _url.startswith(("postgres://", "postgresql://", "sqlite:")):
    raise ImproperlyConfigured("Write DATABASE_URL as postgres://USER:PASSWORD@HOST/NAME, or unset it.")
_database: dict[str, Any] = (
    env.db_url("DATABASE_URL")
    if _url
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "aril.sqlite3")}
)

if _database["ENGINE"].endswith("sqlite3"):
    if not _url and not Path(_database["NAME"]).exists():
        Path(_database["NAME"]).touch(mode=0o600)  # SQLite would let every user of the machine read it.
    _database["ENGINE"] = "aril.sqlite3"
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # `secure_delete` overwrites erased survey answers, which would otherwise stay in the file.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        " PRAGMA cache_size=-32000",
    }
else:
    # Without the timeouts, a server that vanishes holds every thread for a quarter of an hour.
    _options = {
        "application_name": "aril",
        "connect_timeout": 5,
        "keepalives_idle": 30,
        "tcp_user_timeout": 30_000,
    }
    _database["OPTIONS"] = _options | _database.get("OPTIONS", {})

DATABASES = {"default": _database | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", default="")
JOBS_CELERY_APP = "aril.celery.app"

ARIL_HOME = HOME
MEDIA_ROOT = str(Path(env.str("ARIL_MEDIA_ROOT", default="") or HOME / "media").expanduser().resolve())
FILE_UPLOAD_PERMISSIONS, FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o600, 0o700

STORAGES: dict[str, Any] = dict(global_settings.STORAGES)
if _bucket := env.str("ARIL_S3_BUCKET", default=""):
    if not find_spec("storages"):
        raise ImproperlyConfigured("ARIL_S3_BUCKET needs an extra. Run: pip install 'aril[s3]'")
    STORAGES["default"] = {
        "BACKEND": "aril.bucket.Bucket",
        "OPTIONS": {
            "bucket_name": _bucket.partition("/")[0],
            "location": _bucket.partition("/")[2].strip("/"),
            "endpoint_url": env.str("ARIL_S3_ENDPOINT", default="") or None,
            "region_name": env.str("ARIL_S3_REGION", default="") or None,
            "access_key": env.str("ARIL_S3_ACCESS_KEY"),
            "secret_key": env.str("ARIL_S3_SECRET_KEY"),
        },
    }

METRICS_TOKEN = env.str("ARIL_METRICS_TOKEN", default="")

_format = one_of("ARIL_LOG_FORMAT", "json", "text", default="text" if sys.stderr.isatty() else "json")
_level = one_of("ARIL_LOG_LEVEL", "info", "warning", "error", default="warning").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"()": "aril.operations.logs.Discreet", "as_json": _format == "json"},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    # Libraries say too much below this level, addresses and queries among it.
    "root": {"handlers": ["console"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "aril": {"level": _level},
        "jobs": {"level": _level},
        "django": {"handlers": [], "level": "NOTSET"},
        "django.request": {"level": "ERROR"},
    },
}
