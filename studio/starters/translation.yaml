# Rate a translation beside its source, from 0 to 100.
annotation_task_name: Rate translations
num_annotators_per_item: 3
item_properties: {text_key: translation}
instance_display:
  fields: [{key: source, label: Source}, {key: translation, label: Translation}]
  layout: {direction: horizontal}
annotation_schemes:
  - annotation_type: slider
    name: adequacy
    description: How much of the source's meaning does the translation keep?
    min_value: 0
    max_value: 100
    min_label: None of it
    max_label: All of it
    bins: 5
    required: true
