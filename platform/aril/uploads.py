from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.core.files.uploadhandler import FileUploadHandler, SkipFile

from tabular.limits import FILE_BYTES


class UploadGuard(FileUploadHandler):
    """Django would write any file sent to any address to disk, before a view could ask who sent it."""

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        assert self.request is not None
        user = getattr(self.request, "user", None)
        if user is None or not user.is_authenticated:
            raise SkipFile
        if int(self.request.META["CONTENT_LENGTH"]) > FILE_BYTES:
            raise RequestDataTooBig

    def receive_data_chunk(self, raw_data: bytes, start: int) -> bytes:
        return raw_data

    def file_complete(self, file_size: int) -> None:
        return None
