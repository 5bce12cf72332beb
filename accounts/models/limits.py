"""Rate limits are kept in the database, so that every process and machine counts together."""

from django.db import models


class CacheEntry(models.Model):
    """The table of Django's database cache, in which allauth counts attempts to sign in."""

    cache_key = models.CharField(max_length=255, primary_key=True)
    value = models.TextField()
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.cache_key


class RequestCount(models.Model):
    key = models.CharField(max_length=100, primary_key=True)
    # Seconds since 1970.
    ends = models.BigIntegerField()
    requests = models.IntegerField()

    def __str__(self) -> str:
        return self.key
