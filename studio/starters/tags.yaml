# Tick every label that applies.
annotation_task_name: Tag topics
num_annotators_per_item: 3
annotation_schemes:
  - annotation_type: multiselect
    name: topics
    description: What is this text about?
    labels: [Health, Money, Politics, Technology]
