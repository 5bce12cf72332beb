"""Where the items come from, and how they are shown."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, get_args

from pydantic import AliasChoices, Field

from projects.definition.source import Source
from projects.questions.bws import BestWorst
from projects.schema import Mistake, Reader, Section, folded, is_on, placed

if TYPE_CHECKING:
    from projects.definition.study import Study

DisplayType = Literal[
    "text",
    "markdown",
    "html",
    "code",
    "dialogue",
    "pairwise",
    "spreadsheet",
    "image",
    "gallery",
    "audio",
    "video",
]
MEDIA_TYPES = ("image", "gallery", "audio", "video")
_TABLES = (".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".parquet")


class DataFile(Section):
    """A file of items: its name alone, or a block."""

    passed_over = frozenset({"format", "type", "id"})

    path: str = Field(min_length=1, description="CSV, TSV, JSON, JSON Lines, Excel or Parquet.")
    encoding: str | None = Field(None, description="Only needed if the file's letters come out wrong.")
    sheet: str | None = Field(None, description="The sheet of a workbook.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        return {"path": data} if isinstance(data, str) else data


class ItemProperties(Section):
    """The columns of the data files."""

    passed_over = frozenset({"kwargs"})

    id_key: str = Field("id", min_length=1, description="The column of each item's id.")
    text_key: str = Field("text", min_length=1, description="The column of its main text.")
    context_key: str = Field("", description="A column to show above the text, such as a prompt.")


class ListAsText(Section):
    """How a text that is a list is shown."""

    text_list_prefix_type: Literal["alphabet", "number", "bullet", "none"] = Field(
        "alphabet", description="What stands before each entry."
    )
    horizontal: bool = Field(False, description="Puts the entries side by side where there is room.")
    alternating_shading: bool = Field(False, description="Shades every other entry.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        return {} if isinstance(data, str | bool) else data


class DisplayOptions(Section):
    """The finer points of showing a field."""

    passed_over = frozenset(
        {"max_width", "preserve_whitespace", "object_fit", "zoomable", "controls", "alternating_shading",
         "speaker_extraction", "cell_width", "vertical_on_mobile", "show_labels", "wrap_lines", "language"}
    )  # fmt: skip

    collapsible: bool = Field(False, description="Lets annotators fold the field away.")
    collapsed_by_default: bool = Field(False, description="Starts it folded.")
    max_height: str = Field("", description="Any value makes a long field scroll in its own box.")
    alt_text: str = Field("", description="What a screen reader says for an image.")
    alt_key: str = Field("", description="The item's field that holds those words.")
    captions_key: str = Field("", description="The item's field that names a WebVTT file for a video.")
    loop: bool = Field(False, description="Repeats audio or video.")
    show_line_numbers: bool = Field(True, description="Numbers the lines of code.")
    show_turn_numbers: bool = Field(False, description="Numbers the turns of a dialogue.")
    speaker_key: str = Field("speaker", description="The key of a turn's speaker. `role` also works.")
    text_key: str = Field("text", description="The key of a turn's words. `content` also works.")
    labels: tuple[str, ...] = Field((), description="The headings of things side by side.")


class DisplayField(Section):
    """One field of an item."""

    passed_over = frozenset({"span_target"})

    key: str = Field(min_length=1, description="The column.")
    type: DisplayType = Field("text", description="How it is shown. Plain text stays text.")
    label: str = Field("", description="A heading.")
    display_options: DisplayOptions = Field(default_factory=DisplayOptions, description="Finer points.")

    @classmethod
    def reshape(cls, data: Any, reader: Reader | None) -> Any:
        if isinstance(data, str):
            return {"key": data}
        kind = data.get("type") if isinstance(data, dict) else None
        if reader is not None and isinstance(kind, str) and folded(kind) not in get_args(DisplayType):
            reader.notice(kind, f"The display type {str(kind)!r} is not applied. The field is shown as text.")
            data |= {"type": "text", "display_options": {}}
        return data


class Layout(Section):
    """How the fields are placed."""

    passed_over = frozenset({"gap"})

    direction: Literal["vertical", "horizontal"] = Field("vertical", description="Stacked, or side by side.")


class InstanceDisplay(Section):
    """The fields that annotators see. Without any, they see the main text."""

    passed_over = frozenset({"resizable"})

    fields: tuple[DisplayField, ...] = Field((), description="The fields, in order.")
    layout: Layout = Field(default_factory=Layout, description="How they are placed.")


class BwsConfig(Section):
    """How best-worst tuples are made from the items."""

    tuple_size: int | None = Field(None, ge=2, le=26, description="Overrides the question's `tuple_size`.")
    num_tuples: int | None = Field(None, ge=1, description="How many tuples. By default, twice the items.")
    min_item_appearances: int | None = Field(
        None, ge=1, le=200, description="Or how often each item appears."
    )
    seed: int = Field(42, description="The same seed and items give the same tuples.")


class ItemSettings(Section):
    data_files: tuple[DataFile, ...] = Field(
        (), description="The files of items. `data_directory` names every table in a folder instead."
    )
    item_properties: ItemProperties = Field(default_factory=ItemProperties, description="Their columns.")
    instance_display: InstanceDisplay = Field(default_factory=InstanceDisplay, description="What is shown.")
    list_as_text: ListAsText = Field(default_factory=ListAsText, description="How a list is shown.")
    media_directory: str = Field(
        "media",
        validation_alias=AliasChoices("media_directory", "media_dir"),
        description="The folder of images, audio and video that items name.",
    )
    bws_config: BwsConfig = Field(default_factory=BwsConfig, description="How best-worst tuples are made.")


def read(data: dict[str, Any], source: Source) -> None:
    files = data.get("data_files") or []
    files = data["data_files"] = files if isinstance(files, list) else placed([files], files)
    files += _in_directory(data, source)
    sources = data.pop("data_sources", None) or []
    for entry in sources if isinstance(sources, list) else [sources]:
        if not isinstance(entry, dict) or entry.get("type") != "file":
            source.notice(entry, "This data source is not applied. Download its items into a file.")
        elif entry.get("path") not in [
            file.get("path") if isinstance(file, dict) else file for file in files
        ]:
            files.append(entry)
    if isinstance(schemes := data.get("annotation_schemes"), list):
        aimed = (each for scheme in schemes for each in _aimed(scheme, data, source))
        data["annotation_schemes"] = placed(list(aimed), schemes)


def _in_directory(data: dict[str, Any], source: Source) -> list[Any]:
    directory, encoding = data.pop("data_directory", None), data.pop("data_directory_encoding", None)
    if not directory:
        return []
    folder = source.find(directory) if isinstance(directory, str) else None
    if folder is None or not folder.is_dir():
        source.mistake(directory, f"There is no folder {str(directory)!r} in the study's folder. Correct it.")
        return []
    names = sorted(path.name for path in folder.iterdir() if path.suffix.lower() in _TABLES)
    paths = (placed(f"{directory.rstrip('/')}/{name}", directory) for name in names if name[0] not in ".~")
    return [{"path": path, "encoding": encoding} for path in paths]


def _aimed(scheme: Any, data: dict[str, Any], source: Source) -> Iterator[Any]:
    """Name the field that a question works on, where Potato takes it from elsewhere in the file."""
    kind = scheme.get("annotation_type") if isinstance(scheme, dict) else None
    if kind in ("pairwise", "bws") and (text_key := _inside(data, "item_properties", "text_key")):
        scheme["items_key"] = scheme.get("items_key") or text_key
    listed = _inside(data, "instance_display", "fields")
    fields = [field for field in listed if isinstance(field, dict)] if isinstance(listed, list) else []
    if kind == "span" and scheme.get("target_field"):
        targets = [field for field in fields if field.get("key") == scheme["target_field"]][:1]
    else:
        targets = [field for field in fields if kind == "span" and is_on(field.get("span_target"))]
    if not targets:
        yield scheme
    for n, field in enumerate(targets):
        own = {"field_label": field.get("label"), **scheme, "target_field": field.get("key")}
        if n:
            own["name"] = f"{scheme.get('name')}_{field.get('key')}"
            source.notice(scheme, f"Spans in {str(field.get('key'))!r} are stored as {own['name']!r}.")
        yield placed(own, scheme)


def _inside(data: dict[str, Any], block: str, key: str) -> Any:
    return data[block].get(key) if isinstance(data.get(block), dict) else None


def check(study: "Study") -> Iterator[Mistake]:
    sizes = {q.tuple_size for q in study.annotation_schemes if isinstance(q, BestWorst)}
    if len(sizes) > 1 and study.bws_config.tuple_size is None:
        yield Mistake(
            "Best-worst questions share their tuples. Give them one `tuple_size`.", "annotation_schemes"
        )


def write(data: dict[str, Any]) -> None:
    if "data_files" in data:
        data["data_files"] = [entry["path"] if len(entry) == 1 else entry for entry in data["data_files"]]
    data["item_properties"] = {"id_key": "id", "text_key": "text", **data.get("item_properties", {})}
