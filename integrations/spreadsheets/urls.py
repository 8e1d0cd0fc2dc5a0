"""URL routes for the import, export and templates of spreadsheets."""

from django.urls import include, path

from integrations.spreadsheets import views

sheet_patterns = [
    path("", views.upload_sheet, name="sheet"),
    path("<uuid:pk>/", views.preview_import, name="sheet_preview"),
    path("export.csv", views.export_sheet, {"xlsx": False}, name="sheet_csv"),
    path("export.xlsx", views.export_sheet, {"xlsx": True}, name="sheet_xlsx"),
    path("template.csv", views.export_sheet, {"xlsx": False, "template": True}, name="template_csv"),
    path("template.xlsx", views.export_sheet, {"xlsx": True, "template": True}, name="template_xlsx"),
]

urlpatterns = [
    path("c/<slug:slug>/settings/spreadsheets/", views.list_sheets, name="sheets"),
    path("c/<slug:slug>/settings/spreadsheets/<slug:key>/", include(sheet_patterns)),
]
