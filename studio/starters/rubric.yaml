# Score a model's response on several criteria.
annotation_task_name: Score with a rubric
num_annotators_per_item: 3
item_properties: {text_key: response}
instance_display:
  fields: [{key: prompt, label: Prompt}, {key: response, type: markdown, label: Response}]
annotation_schemes:
  - annotation_type: rubric_eval
    name: quality
    description: How good is the response?
    criteria: [Correct, Helpful, Clear]
    required: true
