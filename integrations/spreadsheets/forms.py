"""The form that uploads a CSV or xlsx file."""

from django import forms

from integrations.importing.uploads import MEGABYTE
from integrations.spreadsheets.file_formats import MAX_UPLOAD_BYTES
from integrations.spreadsheets.parsing import MAX_ROW_COUNT


class SheetUploadForm(forms.Form):
    file = forms.FileField(
        label="CSV or xlsx file",
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"}),
        help_text=f"Up to {MAX_ROW_COUNT:,} rows and {MAX_UPLOAD_BYTES // MEGABYTE} MB.",
    )
