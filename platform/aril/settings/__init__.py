"""The site's settings. Operators set environment variables, listed in docs/deployment.md."""

from aril.settings.address import *  # noqa: F403
from aril.settings.api import *  # noqa: F403
from aril.settings.services import *  # noqa: F403
from aril.settings.signin import *  # noqa: F403
from aril.settings.site import *  # noqa: F403
