"""Writes the pictures and sounds of assets/demo and assets/mill. Run `python3 -B art/build.py`."""

import pictures
import sounds
from source import ART

for game, folder in [("demo", ART), ("mill", ART / "mill")]:
    for name, content in [*pictures.files(folder), *sounds.files(folder)]:
        path = ART.parent / "assets" / game / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
