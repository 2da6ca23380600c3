"""Where images run. Nothing above this package knows which platform is in use."""

from mupq.platforms.attached import Attached
from mupq.platforms.base import Platform, Session
from mupq.platforms.discovery import Discovery
from mupq.platforms.programs import Host, Program, Qemu
from mupq.platforms.virtual import Virtual

__all__ = ["Attached", "Discovery", "Host", "Platform", "Program", "Qemu", "Session", "Virtual"]
