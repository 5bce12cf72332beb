from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from django.apps import apps
from django.utils.module_loading import module_has_submodule


@cache
def modules_named(name: str) -> tuple[ModuleType, ...]:
    """The module of that name in each of Aril's own apps that has one, lowest layer first."""
    labels = list(apps.app_configs)
    # Aril's apps come first in INSTALLED_APPS, and Django's follow them.
    ours = [apps.get_app_config(label) for label in labels[: labels.index("auth")]]
    return tuple(
        import_module(f"{app.name}.{name}")
        for app in ours
        if app.module and module_has_submodule(app.module, name)
    )


def take_part(name: str, *arguments: object) -> list[Any]:
    """Call that function of each app's `hooks.py`, lowest layer first, and gather what they yield."""
    functions = (getattr(module, name) for module in modules_named("hooks") if hasattr(module, name))
    return [found for function in functions for found in function(*arguments) or ()]
