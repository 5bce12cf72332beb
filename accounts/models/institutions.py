from django.db import models

from accounts.models.users import User


class Institution(models.Model):
    slug = models.SlugField(unique=True)
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    class Role(models.TextChoices):
        ADMIN = "admin"
        MEMBER = "member"  # may start projects
        GUEST = "guest"  # has only the projects that they were invited to

    institution = models.ForeignKey(Institution, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=20, choices=Role, default=Role.MEMBER)
    # Off for a guest whom only a project's owner has invited: the owner may have used the link themselves.
    vouched_for = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["institution", "user"], name="one_membership_a_person")
        ]

    def __str__(self) -> str:
        return f"{self.user} at {self.institution}"

    @property
    def is_trusted(self) -> bool:
        """Whether the account is known to be held by the person whose address it has."""
        return self.vouched_for or self.user.owns_address
