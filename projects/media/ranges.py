"""A file as a response that players can seek in."""

import re
from collections.abc import Iterator

from django.core.files import File
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

# A player asks for "the rest" and reads slowly. A short reply frees the worker, and it asks again.
LONGEST_PART = 4 << 20
_BLOCK = 256 << 10
_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")


def seekable_response(request: HttpRequest, file: "File[bytes]", content_type: str) -> HttpResponseBase:
    """Takes over the file, and closes it."""
    size, asked = file.size, _RANGE.fullmatch(request.headers.get("Range", ""))
    response: HttpResponseBase
    if asked is None or not any(asked.groups()):
        response = StreamingHttpResponse(_Blocks(file), content_type=content_type)
        response["Content-Length"] = size
    else:
        first = int(asked[1]) if asked[1] else max(0, size - int(asked[2]))
        last = min(size - 1, int(asked[2]) if asked[1] and asked[2] else size, first + LONGEST_PART - 1)
        with file:
            if first > last:
                return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
            file.seek(first)
            response = HttpResponse(file.read(last - first + 1), status=206, content_type=content_type)
        response["Content-Range"] = f"bytes {first}-{last}/{size}"
    response["Accept-Ranges"] = "bytes"
    return response


class _Blocks:
    """FileResponse would put the file's name in a header."""

    def __init__(self, file: "File[bytes]") -> None:
        self.file, self.close = file, file.close

    def __iter__(self) -> Iterator[bytes]:
        return self.file.chunks(_BLOCK)
