"""Tables of finished labels, in every layout that people bring, seen as one row for each label."""

from tabular.labels.layouts import open_labels
from tabular.labels.long import LAYOUTS, LabelOptions, LongTable
from tabular.labels.whole import LabelColumns, read_labels

__all__ = ["LAYOUTS", "LabelColumns", "LabelOptions", "LongTable", "open_labels", "read_labels"]
