from django.urls import path

from exchange.api import exports, imports

urlpatterns = [
    path("projects/<slug:slug>/imports/", imports.Imports.as_view(), name="imports"),
    path("projects/<slug:slug>/imports/<int:id>/", imports.OneImport.as_view(), name="import"),
    path(
        "projects/<slug:slug>/imports/<int:id>/preview/",
        imports.ImportPreview.as_view(),
        name="import_preview",
    ),
    path("projects/<slug:slug>/imports/<int:id>/start/", imports.StartImport.as_view(), name="start_import"),
    path("projects/<slug:slug>/exports/", exports.Exports.as_view(), name="exports"),
    path("projects/<slug:slug>/exports/<int:id>/", exports.OneExport.as_view(), name="export"),
    path("projects/<slug:slug>/exports/<int:id>/file/", exports.ExportFile.as_view(), name="export_file"),
    path("archives/", imports.Archives.as_view(), name="archives"),
    path("archives/<int:id>/", imports.OneArchive.as_view(), name="archive"),
]
