"""The study report: built once as plain blocks, and written as a page, an HTML file or Markdown."""
