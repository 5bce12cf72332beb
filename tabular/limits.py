"""The most that a file may hold. docs/files.md states the same figures."""

MB = 1 << 20

FILE_BYTES = 4096 * MB
ROWS = 50_000_000
COLUMNS = 100_000  # a wide table has one for each annotator
CELL_CHARACTERS = 1_000_000
RECORD_CHARACTERS = 32 * MB  # one line of a CSV file, or one JSON value
NESTING = 50

# A workbook cannot be streamed: its sheet is held whole, empty cells included.
WORKBOOK_MEMORY = 1536 * MB
WORKBOOK_SECONDS = 120
ROW_GROUP_BYTES = 1024 * MB
