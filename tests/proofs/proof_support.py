"""The shipped claims by name, and their code with a fault in it."""

import re
import shutil
from dataclasses import replace

from support import ROOT

from mupq.catalog import Folder
from mupq.workbench import open_folder
from proofs import claims, inventory

CLAIMS = {
    (folder.split("/")[1], one.function): (folder, one)
    for folder, one in claims.shipped()
    if folder.endswith("/m4")
}


def shipped(scheme, function):
    """An image, the claim without its aliases, and the source."""
    name, one = CLAIMS[scheme, function]
    folder = Folder(ROOT / name)
    source = inventory.assembled(folder)[1][function].source
    return inventory.images(folder, function)[""], replace(one, aliases=()), source


def planted(source, function, fault, share, top, beside=()):
    """An image with one instruction changed, about that far through those that fit. Of a small and
    a large form, it is the second."""
    lines = source.read_text().splitlines()
    start = max(k for k, line in enumerate(lines) if line == f"{function}:")
    end = next(k for k in range(start, len(lines)) if ".cfi_endproc" in lines[k])
    places = [k for k in range(start, end) if re.search(fault[0], lines[k])]
    at = places[int(share * (len(places) - 1))]
    lines[at] = re.sub(*fault, lines[at])
    top.mkdir()
    (top / source.name).write_text("\n".join(lines) + "\n")
    for name in beside:
        shutil.copy(source.with_name(name), top)
    return open_folder(top).image
