# Choose one label for each text, image or clip.
annotation_task_name: Sort into categories
num_annotators_per_item: 3
annotation_schemes:
  - annotation_type: radio
    name: label
    description: What is the sentiment of this text?
    labels: [Positive, Neutral, Negative]
    required: true
