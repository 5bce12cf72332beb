"""Files in S3-compatible storage."""

import io
from typing import Any

from botocore.exceptions import ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage
from storages.utils import clean_name


class Bucket(S3Storage):  # type: ignore[misc]
    """Reads only what is asked for. The library would fetch a whole video for each seek in it."""

    def _open(self, name: str, mode: str = "rb") -> "File[bytes]":
        stored = self.bucket.Object(self._normalize_name(clean_name(name)))
        try:
            size = stored.content_length
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                raise FileNotFoundError(name) from None
            raise
        return File(io.BufferedReader(_Download(stored, size), 1 << 16), name)


class _Download(io.RawIOBase):
    def __init__(self, stored: Any, size: int) -> None:
        self.stored, self.size, self.position = stored, size, 0
        self.body: Any = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self.position, self.size)[whence]
        if position < 0:
            raise OSError("Before the start of the file.")
        if position != self.position:
            self._hang_up()
        self.position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self.position >= self.size:
            return 0
        if self.body is None:
            self.body = self.stored.get(Range=f"bytes={self.position}-")["Body"]
        part = self.body.read(len(buffer))
        buffer[: len(part)] = part
        self.position += len(part)
        return len(part)

    def close(self) -> None:
        self._hang_up()
        super().close()

    def _hang_up(self) -> None:
        if self.body is not None:
            self.body.close()
            self.body = None
