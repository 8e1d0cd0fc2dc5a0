"""Extracts the links and forms of an HTML page, with the values that a browser would submit."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urldefrag, urljoin

from selectolax.lexbor import LexborHTMLParser

LINK_ATTRIBUTES = ("href", "src", "hx-get")
LINK_SELECTOR = ":is([href], [src], [hx-get])"
CONTROL_SELECTOR = ":is(input, select, textarea)[name]:not([disabled])"
BUTTON_SELECTOR = "button:is([type=submit], :not([type])):not([disabled])"


@dataclass
class Control:
    name: str
    type: str
    attributes: dict
    # The values that it submits by default, and the values that can be selected.
    values: list = field(default_factory=list)
    options: list = field(default_factory=list)


@dataclass
class Form:
    action: str
    method: str
    attributes: dict
    controls: dict
    # A (target URL, extra data) pair for each submit button.
    buttons: list

    def get_initial_data(self):
        return {name: control.values for name, control in self.controls.items() if control.values}

    def build_valid_data(self):
        """Return the initial data, with a plausible value for each empty required control."""
        data = self.get_initial_data()
        for name, control in self.controls.items():
            if not any(data.get(name, ())) and ("required" in control.attributes or control.type == "radio"):
                default = control.attributes.get("min", "1") if control.type == "number" else "amber-and-teal"
                data[name] = next(filter(None, control.options), default)
        return data


class ParsedPage:
    """The `links` and `forms` of `html`, with relative URLs resolved against `url`."""

    def __init__(self, url, html):
        self.url, self.document = url, LexborHTMLParser(html)

    @cached_property
    def links(self):
        return [
            self._resolve_url(reference)
            for element in self.document.css(LINK_SELECTOR)
            for reference in map(element.attributes.get, LINK_ATTRIBUTES)
            if reference
        ]

    @cached_property
    def forms(self):
        return [self._parse_form(element) for element in self.document.css("form")]

    def _resolve_url(self, reference):
        return urldefrag(urljoin(self.url, reference or "")).url

    def _select_owned_elements(self, form_element, selector):
        """Return the matches inside `form_element`, and those whose `form` attribute names it."""
        external = self.document.css(f'{selector}[form="{form_element.id}"]') if form_element.id else []
        return [*form_element.css(f"{selector}:not([form])"), *external]

    def _parse_form(self, element):
        attributes = element.attributes
        action = self._resolve_url(attributes.get("action"))
        buttons = [
            (
                self._resolve_url(button.get("formaction", action)),
                {button["name"]: button.get("value") or ""} if button.get("name") else {},
            )
            for button in (node.attributes for node in self._select_owned_elements(element, BUTTON_SELECTOR))
        ]
        controls = parse_controls(self._select_owned_elements(element, CONTROL_SELECTOR))
        return Form(action, attributes.get("method", "get").lower(), attributes, controls, buttons)


def parse_controls(elements):
    """Return a `Control` for each name. Radio buttons and checkboxes that share a name are one control."""
    controls = {}
    for element in elements:
        attributes = element.attributes
        name = attributes["name"]
        control_type = attributes.get("type", "text") if element.tag == "input" else element.tag
        control = controls.setdefault(name, Control(name, control_type, attributes))
        match control_type:
            case "select":
                options = [option.attributes for option in element.css("option:not([disabled])")]
                control.options = [option["value"] or "" for option in options]
                selected_values = [option["value"] or "" for option in options if "selected" in option]
                control.values = (
                    selected_values
                    if "multiple" in attributes
                    else selected_values[-1:] or control.options[:1]
                )
            case "textarea":
                control.values = [element.text()]
            case "checkbox" | "radio":
                value = attributes.get("value", "on") or ""
                control.options.append(value)
                if "checked" in attributes:
                    control.values.append(value)
            case "file":
                pass
            case _:
                control.values.append(attributes.get("value") or "")
    return controls
