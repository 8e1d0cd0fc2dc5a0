"""The template tag that separates a form's collapsed section from its other fields."""

from typing import Any

from django import forms, template

register = template.Library()


@register.simple_tag
def split_collapsed_fields(form: forms.BaseForm) -> dict[str, Any]:
    """Split the visible fields of `form` at the first field of its `CollapsedSection`, if it has one."""
    fields = form.visible_fields()
    if (section := getattr(form, "fold", None)) is None:
        return {"expanded": fields}
    start = next((index for index, field in enumerate(fields) if field.name == section.at), len(fields))
    return {"expanded": fields[:start], "collapsed": fields[start:], "summary": section.summary}
