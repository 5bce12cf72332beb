"""Filling in a page's form as a browser without JavaScript would."""

from html.parser import HTMLParser


class Fields(HTMLParser):
    def __init__(self, html, form_id):
        super().__init__()
        self.form_id, self.inside, self.values, self.select, self.textarea = form_id, False, {}, None, None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "form":
            self.inside = attrs.get("id") == self.form_id
        elif not self.inside:
            return
        elif tag == "input" and name and (attrs.get("type") != "checkbox" or "checked" in attrs):
            self.values.setdefault(name, []).append(attrs.get("value", "on" if "checked" in attrs else ""))
        elif tag == "select":
            self.select = name
        elif tag == "option" and ("selected" in attrs or self.select not in self.values):
            self.values[self.select] = [attrs["value"]]
        elif tag == "textarea":
            self.textarea, self.values[name] = name, [""]

    def handle_data(self, data):
        if self.textarea:
            self.values[self.textarea] = [data.removeprefix("\n").replace("\n", "\r\n")]

    def handle_endtag(self, tag):
        self.textarea = None
        self.inside &= tag != "form"


def submit(client, page, do="save", changes=None, form_id="editor"):
    """Send the page's form with those changes. None unticks a box."""
    values = Fields(page.text, form_id).values | (changes or {}) | {"do": do}
    return client.post(page.request["PATH_INFO"], {k: v for k, v in values.items() if v is not None})
