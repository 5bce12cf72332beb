import time

from django.db import connection
from django.utils import timezone

from accounts.models import CacheEntry, RequestCount

COUNT = """INSERT INTO accounts_requestcount AS c ("key", ends, requests) VALUES (%(key)s, %(ends)s, 1)
    ON CONFLICT ("key") DO UPDATE SET
        requests = CASE WHEN c.ends > %(now)s THEN c.requests + 1 ELSE 1 END,
        ends = CASE WHEN c.ends > %(now)s THEN c.ends ELSE %(ends)s END
    RETURNING requests, ends"""


def seconds_to_wait(key: str, *, most: int, seconds: int) -> int:
    """Count one use, in one statement. The answer is 0 while the key is within its limit."""
    now = int(time.time())
    with connection.cursor() as cursor:
        cursor.execute(COUNT, {"key": key, "now": now, "ends": now + seconds})
        requests, ends = cursor.fetchone()
    return 0 if requests <= most else int(ends - now)


def forget_old_counts() -> None:
    RequestCount.objects.filter(ends__lt=time.time()).delete()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
