"""SVG elements, placed in percent of the width, so a chart fits any screen and its text keeps its size.

Each carries its light colour as an attribute, for a file on its own, and a class, for the site's themes.
"""

import re
from dataclasses import dataclass
from html import escape

COLOURS = {
    "c1": "#1b7f7d",
    "c2": "#cf5a24",
    "c3": "#5b5fc7",
    "c4": "#a97c00",
    "c5": "#b8438a",
    "c6": "#4c8a2b",
    "c7": "#2f7fc4",
    "c8": "#7d7068",
    "ink": "#241f1c",
    "faint": "#635a53",
    "rule": "#e2dcd2",
}
CATEGORIES = 8
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Paint:
    name: str
    opacity: float = 1

    def __str__(self) -> str:
        faded = f' opacity="{self.opacity:.2f}"' if self.opacity < 1 else ""
        return f'class="{self.name}" color="{COLOURS[self.name]}" fill="currentColor"{faded}'


INK, FAINT, RULE = Paint("ink"), Paint("faint"), Paint("rule")


def category(index: int) -> Paint:
    """Past the eighth category the hues repeat, each round paler."""
    round_, hue = divmod(index, CATEGORIES)
    return Paint(f"c{hue + 1}", 1 / (1 + round_))


def diverging(count: int) -> list[Paint]:
    """Paints for the points of a scale: strong at both ends, pale in the middle."""
    middle = (count - 1) / 2
    return [
        Paint("c8", 0.4)
        if point == middle
        else Paint("c2" if point < middle else "c1", 0.2 + 0.8 * abs(point - middle) / middle)
        for point in range(count)
    ]


def plain(words: str) -> str:
    return escape(NOT_IN_XML.sub(" ", str(words)))


def tooltip(words: str) -> str:
    return f"<title>{plain(words)}</title>" if words else ""


def text(x: float, y: float, words: str, paint: Paint = FAINT, anchor: str = "start", dx: int = 0) -> str:
    return f'<text x="{x:.2f}%" y="{y:.1f}" dx="{dx}" text-anchor="{anchor}" {paint}>{plain(words)}</text>'


def box(x: float, y: float, width: float, height: float, paint: Paint, tip: str = "") -> str:
    place = f'x="{x:.2f}%" y="{y:.1f}" width="{max(width, 0):.2f}%" height="{max(height, 0):.1f}"'
    return f'<rect {place} rx="2" {paint}>{tooltip(tip)}</rect>'


def line(
    x1: float, y1: float, x2: float, y2: float, paint: Paint, width: int = 1, dashed: bool = False
) -> str:
    ends = f'x1="{x1:.2f}%" y1="{y1:.1f}" x2="{x2:.2f}%" y2="{y2:.1f}"'
    return f"<line {ends} {paint} {stroke(width, dashed)}/>"


def stroke(width: int, dashed: bool) -> str:
    return f'stroke="currentColor" stroke-width="{width}"' + (' stroke-dasharray="5 4"' if dashed else "")


def dot(x: float, y: float, radius: float, tip: str = "") -> str:
    return f'<circle cx="{x:.2f}%" cy="{y:.1f}" r="{radius}">{tooltip(tip)}</circle>'


def group(paint: Paint, content: str) -> str:
    return f"<g {paint}>{content}</g>"


def stretched(content: str, height: int) -> str:
    """Paths take no percentages, so they are drawn 100 units wide and stretched."""
    frame = f'width="100%" height="{height}" viewBox="0 0 100 {height}" preserveAspectRatio="none"'
    return f'<svg {frame} overflow="visible">{content}</svg>'
