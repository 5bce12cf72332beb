# Mark names, errors or other stretches of a text.
annotation_task_name: Highlight passages
num_annotators_per_item: 3
annotation_schemes:
  - annotation_type: span
    name: entities
    description: Mark every name in the text.
    labels: [Person, Place, Organisation]
