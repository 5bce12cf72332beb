"""Every route in the URLconf, with what it declares for each method."""

from dataclasses import dataclass

from django.urls import URLResolver, get_resolver
from django.urls.converters import IntConverter
from django.utils.regex_helper import normalize

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
NOT_OFFERED = "not offered"


@dataclass(frozen=True)
class Route:
    template: str
    parts: tuple
    numbers: tuple
    view: object

    @property
    def endpoint(self):
        return getattr(self.view, "cls", None)

    def rule(self, method):
        """None if the route does not say."""
        if self.endpoint:
            needs = getattr(self.endpoint, "needs", {})
            return needs.get(method) if hasattr(self.endpoint, method.lower()) else NOT_OFFERED
        rule = getattr(self.view, "rule", None)
        return rule and rule.for_method(method)

    def url(self, slug="", institution="", number=1):
        known = {"slug": slug, "institution": institution} | dict.fromkeys(self.numbers, number)
        return "/" + self.template % {part: known.get(part, "x") for part in self.parts}


def routes(patterns=None, regex="", converters=None):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        whole = regex + entry.pattern.regex.pattern.removeprefix("^")
        kinds = (converters or {}) | entry.pattern.converters
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, whole, kinds)
        else:
            template, parts = normalize(whole)[0]
            numbers = tuple(name for name, kind in kinds.items() if isinstance(kind, IntConverter))
            yield Route(template, tuple(parts), numbers, entry.callback)
