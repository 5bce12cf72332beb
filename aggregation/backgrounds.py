"""The annotators' groups, as a fit takes them."""

from collections.abc import Collection
from dataclasses import dataclass, field

from projects.models import Project
from surveys.groups import all_groupings


@dataclass(frozen=True)
class Backgrounds:
    # For each attribute, the group of each enrolment.
    attributes: dict[str, dict[int, str]] = field(default_factory=dict)
    # Those of them that the study groups by.
    planned: dict[str, dict[int, str]] = field(default_factory=dict)


def backgrounds_of(project: Project, enrolment_ids: Collection[int]) -> Backgrounds:
    nutmeg = project.study.nutmeg
    if not nutmeg.enabled:
        return Backgrounds()
    links = project.enrolments.exclude(respondent=None).values_list("respondent", "pk")
    enrolment_of = {respondent: pk for respondent, pk in links if pk in enrolment_ids}
    attributes = {}
    for name, everyone in all_groupings(project).items() if enrolment_of else ():
        groups = everyone.among(enrolment_of).for_fit()
        # An attribute that nobody planned to study is not worth the risk to a small group.
        if len(groups.sizes) > 1 and (name in nutmeg.group_by or not groups.has_small):
            attributes[name] = {enrolment_of[who]: group for who, group in groups.of.items()}
    return Backgrounds(attributes, {name: attributes[name] for name in nutmeg.group_by if name in attributes})
