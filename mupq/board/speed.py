"""An older name of mupq.tools.speed. It is loaded late, since that module needs this package."""

import importlib
import sys

_module = importlib.import_module("mupq.tools.speed")
if __name__ == "__main__":
    sys.exit(_module.main())
sys.modules[__name__] = _module
