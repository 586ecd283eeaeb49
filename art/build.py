"""Writes the demo's pictures and sounds into assets/demo. Run `python3 -B art/build.py`."""

import pictures
import sounds
from source import ART

for name, content in [*pictures.files(), *sounds.files()]:
    path = ART.parent / "assets" / "demo" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
