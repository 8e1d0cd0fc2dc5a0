"""Finds what each app declares in a module with a conventional name, such as `search.py`."""

from importlib import import_module
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule


def collect_declarations(module_name: str, attribute_name: str) -> list[Any]:
    """Return `<app>.<module_name>.<attribute_name>` of every app that defines it, lowest layer first."""
    # INSTALLED_APPS lists the highest layer first.
    configs = [app for app in apps.get_app_configs() if module_has_submodule(app.module, module_name)]
    modules = [import_module(f"{app.name}.{module_name}") for app in reversed(configs)]
    return [getattr(module, attribute_name) for module in modules if hasattr(module, attribute_name)]
