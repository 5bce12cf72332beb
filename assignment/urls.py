from importlib import import_module
from pkgutil import iter_modules

from assignment import pages

app_name = "assignment"

_modules = [import_module(f"{pages.__name__}.{module.name}") for module in iter_modules(pages.__path__)]
urlpatterns = [route for module in _modules for route in getattr(module, "urlpatterns", ())]
