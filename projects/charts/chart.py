"""A drawn chart, as a figure in a page or as a file."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify

from projects.charts.marks import FAINT, INK, Paint, plain

FILE_WIDTH = 720
AXIS_ROOM = 44  # The same as .chart .with-axis in staff.css.
LEGEND_ROW = 20
CHARACTER_WIDTH = 7
MOST_TABLE_ROWS = 200


@dataclass(frozen=True)
class Chart:
    title: str
    body: str
    height: int
    table: Sequence[Sequence[str]]
    """The numbers behind the picture, for those who cannot see it. The first row names the columns."""
    legend: Sequence[tuple[str, Paint]] = ()
    with_axis: bool = False

    def __str__(self) -> SafeString:
        caption = f"<figcaption>{plain(self.title)}</figcaption>"
        if len(self.table) < 2:
            return mark_safe(f'<figure class="chart">{caption}<p class="muted">No data yet.</p></figure>')
        download = (
            f'<a download="{slugify(self.title) or "chart"}.svg" '
            f'aria-label="Download SVG: {plain(self.title)}" '
            f'href="data:image/svg+xml;base64,{b64encode(self.svg.encode()).decode()}">Download SVG</a>'
        )
        return mark_safe(
            f'<figure class="chart">{caption}{self.picture}'
            f'<div class="chart-data">{self._table()}{download}</div></figure>'
        )

    @property
    def picture(self) -> SafeString:
        """The legend and the drawing alone, for a place that has its own heading and numbers."""
        keys = "".join(
            f'<li><svg width="12" height="12" aria-hidden="true">'
            f'<rect width="12" height="12" rx="3" {paint}/></svg>'
            f"<bdi>{plain(name)}</bdi></li>"
            for name, paint in self.legend
        )
        return mark_safe(
            (f'<ul class="legend">{keys}</ul>' if keys else "")
            + f'<div class="plot{" with-axis" if self.with_axis else ""}">'
            f'<svg width="100%" height="{self.height}" '
            f'role="img" aria-label="Chart: {plain(self.title)}">{self.body}</svg></div>'
        )

    @property
    def svg(self) -> SafeString:
        """A complete SVG document on white, with its title and legend, that needs no style sheet."""
        keys, top = self._legend_in_file(left=20, top=44)
        left = 20 + (AXIS_ROOM if self.with_axis else 0)
        height = top + self.height + 16
        return mark_safe(
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{FILE_WIDTH}" height="{height}" '
            f'viewBox="0 0 {FILE_WIDTH} {height}" role="img" '
            'font-family="system-ui, sans-serif" font-size="13">'
            f'<title>{plain(self.title)}</title><rect width="100%" height="100%" fill="#fff"/>'
            f'<text x="20" y="28" font-size="15" font-weight="600" {INK}>{plain(self.title)}</text>{keys}'
            f'<svg x="{left}" y="{top}" width="{FILE_WIDTH - left - 28}" height="{self.height}" '
            f'overflow="visible">{self.body}</svg></svg>'
        )

    def _legend_in_file(self, left: int, top: int) -> tuple[str, int]:
        keys, x, y = [], left, top
        for name, paint in self.legend:
            width = 34 + CHARACTER_WIDTH * len(name)
            if x > left and x + width > FILE_WIDTH:
                x, y = left, y + LEGEND_ROW
            keys.append(
                f'<rect x="{x}" y="{y}" width="12" height="12" rx="3" {paint}/>'
                f'<text x="{x + 18}" y="{y + 11}" {FAINT}>{plain(name)}</text>'
            )
            x += width
        return "".join(keys), y + LEGEND_ROW + 4 if keys else y

    def _table(self) -> str:
        columns, *rows = self.table
        head = "".join(f'<th scope="col">{plain(column)}</th>' for column in columns)
        body = "".join(
            f'<tr><th scope="row" dir="auto">{plain(row[0])}</th>'
            + "".join(f"<td>{plain(cell)}</td>" for cell in row[1:])
            + "</tr>"
            for row in rows[:MOST_TABLE_ROWS]
        )
        cut = f"<caption>The first {MOST_TABLE_ROWS} of {len(rows):,} rows</caption>"
        return (
            f'<details><summary>Show the numbers</summary><div class="table-wrap" tabindex="0" role="group" '
            f'aria-label="{plain(self.title)}"><table>{cut if len(rows) > MOST_TABLE_ROWS else ""}'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div></details>"
        )
