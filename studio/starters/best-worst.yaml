# Pick the most and the least of four, for a fine ranking of all items.
annotation_task_name: Best and worst
num_annotators_per_item: 3
annotation_schemes:
  - annotation_type: bws
    name: polite
    description: Which is the most polite, and which the least?
    best_description: Most polite
    worst_description: Least polite
    required: true
