from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

COMPRESSIBLE = ("text/", "application/json", "image/svg+xml")


class CompressText(GZipMiddleware):
    """Leave media and partial replies alone: compressing them would break seeking."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if response.status_code == 200 and response.get("Content-Type", "").startswith(COMPRESSIBLE):
            return super().process_response(request, response)
        return response
