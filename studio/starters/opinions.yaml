# Rate on a scale, and learn whether groups of people see it differently.
annotation_task_name: Compare opinions
num_annotators_per_item: 8
annotation_instructions: We want **your own** reaction. People differ, and there is no right answer.
phases:
  - name: consent
    content: |
      You will read short texts and rate them. We also ask a little about you, to learn whether people read them differently.

      Taking part is your choice, and you can stop at any time.
  - name: prestudy
    header: About you
    annotation_schemes:
      - annotation_type: radio
        name: age
        description: How old are you?
        labels: [18 to 34, 35 to 54, 55 or older]
annotation_schemes:
  - annotation_type: likert
    name: rating
    description: How offensive do you find this text?
    size: 5
    min_label: Not at all offensive
    max_label: Very offensive
    required: true
nutmeg: {group_by: [age]}
