import ast
import gettext
import re
from functools import cache
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.conf import settings
from django.urls import reverse
from django.utils.translation.template import templatize

from tests.support.labelling import Tab
from tests.support.studies import enrol

ROOT = Path(__file__).parents[2]
LANGUAGES = [code for code, _ in settings.LANGUAGES if code != "en"]
MARKERS = {"_", "gettext", "gettext_lazy", "gettext_noop", "ngettext", "ngettext_lazy"}
MARKED_IN_TEMPLATE = re.compile(r"""(?:gettext|\b_)\(u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")""")


@cache
def marked_texts():
    texts = set()
    for template in (ROOT / "templates").rglob("*.html"):
        texts.update(
            map(ast.literal_eval, MARKED_IN_TEMPLATE.findall(templatize(template.read_text("utf-8"))))
        )
    for package in ROOT.glob("*/__init__.py"):
        sources = (module.read_text("utf-8") for module in package.parent.rglob("*.py"))
        for node in (
            node for source in sources if "gettext" in source for node in ast.walk(ast.parse(source))
        ):
            called = isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in MARKERS
            if called and isinstance(node.args[0], ast.Constant):
                texts.add(node.args[0].value)
    return texts


def catalogue(language):
    """The .po file as {English: [translation, ...]}, with one translation for each plural form."""
    with (settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / "django.po").open("rb") as file:
        entries = [entry for entry in read_po(file) if entry.id and not entry.fuzzy]
    return {
        (entry.id[0] if entry.pluralizable else entry.id): entry.string
        if entry.pluralizable
        else [entry.string]
        for entry in entries
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_marked_text_is_translated(language):
    translated = {english for english, forms in catalogue(language).items() if all(forms)}
    assert {"Save and continue", "Item %(number)s"} <= marked_texts()
    assert marked_texts() - translated == set()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_compiled_file_is_up_to_date_and_keeps_the_placeholders(language):
    compiled = gettext.translation("django", settings.LOCALE_PATHS[0], [language])
    for english, forms in catalogue(language).items():
        assert compiled.gettext(english) in forms
        assert set(re.findall(r"%\(\w+\)\w", forms[-1])) == set(re.findall(r"%\(\w+\)\w", english))


@pytest.mark.parametrize(
    ("study", "browser", "chosen", "opening"),
    [
        ("", "de, hi;q=0.8", "", '<html lang="hi" dir="ltr">'),
        ("ar-EG", "hi", "", '<html lang="ar" dir="rtl">'),
        ("ar", "hi", "en", '<html lang="en" dir="ltr">'),
        ("de", "fr", "", '<html lang="en" dir="ltr">'),
    ],
)
def test_a_choice_comes_before_the_study_and_the_study_before_the_browser(
    make_project, study, browser, chosen, opening
):
    tab = Tab(enrol(make_project(ui_language=study)))
    if chosen:
        assert tab.client.post(reverse("set_language"), {"language": chosen, "next": tab.url}).url == tab.url
    assert opening in tab.client.get(tab.url, headers={"Accept-Language": browser}).text


def test_people_in_different_languages_do_not_get_each_others_pages(make_project):
    project = make_project()
    for language, words in [("ar", "حفظ ومتابعة"), ("hi", "सेव करके आगे बढ़ें"), ("en", "Save and continue")]:
        tab = Tab(enrol(project))
        tab.client.cookies[settings.LANGUAGE_COOKIE_NAME] = language
        tab.answer()
        assert words in tab.html
