"""Where images run. Nothing above this package tests which platform is in use."""

from mupq.platforms.base import Can, Connection, Platform, Session
from mupq.platforms.programs import Host
from mupq.platforms.virtual import Virtual

__all__ = ["Can", "Connection", "Host", "Platform", "Session", "Virtual"]
