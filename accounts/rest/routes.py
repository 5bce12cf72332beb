from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path
from django.views.decorators.csrf import csrf_exempt

from accounts.discovery import modules_named
from accounts.rest.errors import NOT_FOUND, error_body
from accounts.rest.reference import reference, schema
from accounts.rules import Audience, declare


@declare(Audience.PUBLIC)
@csrf_exempt
def not_found(request: HttpRequest) -> HttpResponse:
    remedy = "" if request.path.endswith("/") else " Addresses end with a slash."
    return JsonResponse(error_body("not_found", NOT_FOUND + remedy), status=404)


app_name = "api"

urlpatterns = [
    path("", reference, name="reference"),
    path("schema/", schema, name="schema"),
    *(path("", include(module.urlpatterns)) for module in modules_named("api")),
    re_path("", not_found),
]
