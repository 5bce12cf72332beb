from django.urls import path

from exchange.pages import exports, imports

app_name = "exchange"

_DATA = "projects/<slug:slug>/data"

urlpatterns = [
    path(f"{_DATA}/import/", imports.imports, name="imports"),
    path(f"{_DATA}/import/<int:id>/", imports.one_import, name="import"),
    path(f"{_DATA}/export/", exports.exports, name="exports"),
    path(f"{_DATA}/export/<int:id>/", exports.one_export, name="export"),
    path(f"{_DATA}/export/<int:id>/file/", exports.download, name="download"),
    path("projects/new/archive/", imports.archive, name="archive"),
    path("projects/new/archive/<int:id>/", imports.arrival, name="arrival"),
]
