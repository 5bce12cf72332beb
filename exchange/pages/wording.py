"""Messages name the command's options. On a page they name the form's controls."""

import re

_CONTROLS = {
    "item-col": "Item id",
    "annotator-col": "Annotator id",
    "label-col": "Label",
    "text-col": "Item text",
    "survey-col": "Columns that describe the annotator",
    "scheme": "Question",
    "add-items": "Add the items that the project lacks",
    "replace": "Let a later answer overwrite",
}
_OPTION = re.compile(f"--({'|'.join(_CONTROLS)})\\b")


def for_a_page(message: str) -> str:
    message = re.sub(
        r"Set item_properties\.id_key to the right one", "Name the right one with --item-col", message
    )
    message = re.sub(
        r"Set item_properties\.text_key to the right one", "Name the right one with --text-col", message
    )
    return _OPTION.sub(lambda option: f"the option “{_CONTROLS[option[1]]}”", message)
