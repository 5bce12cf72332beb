"""A whole project as one zip: manifest.json, study.yaml, a JSON Lines file for each model, and the media."""
