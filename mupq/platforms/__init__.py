"""Where images run. Nothing above this package knows which platform is in use."""

from mupq.platforms.base import Platform, Session
from mupq.platforms.programs import Host
from mupq.platforms.virtual import Virtual

__all__ = ["Host", "Platform", "Session", "Virtual"]
