# Show two outputs in a random order, and ask which is better.
annotation_task_name: Compare two outputs
num_annotators_per_item: 3
item_properties: {text_key: prompt}
instance_display:
  fields: [{key: prompt, label: Prompt}]
annotation_schemes:
  - annotation_type: pairwise
    name: better
    description: Which response is better?
    fields: [first_response, second_response]
    allow_tie: true
    randomize_order: true
    required: true
