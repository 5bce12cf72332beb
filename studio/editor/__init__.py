"""Editing a study through forms. A form changes only what was touched, so keys set in YAML survive it."""
