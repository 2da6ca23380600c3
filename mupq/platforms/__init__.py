"""Where images run. Nothing above this package knows which platform is in use."""

from mupq.platforms.base import Platform, Session
from mupq.platforms.discovery import Discovery
from mupq.platforms.programs import Host, Qemu
from mupq.platforms.virtual import Virtual

__all__ = ["Discovery", "Host", "Platform", "Qemu", "Session", "Virtual"]
