"""Turns the pixel grids in tiles/ and sprites/ into PNG files."""

import struct
import zlib

from source import ART, lines, sections

TILE = 16
TILESET_COLUMNS = 32
PERSON_HEIGHT = 24


def colours(folder):
    return {line[0]: bytes.fromhex(line.split()[1]) for line in lines(folder / "palette.txt")}


def blank(width, height):
    return ["." * width] * height


def paste(picture, part, x, y):
    """Draws `part` over `picture`, which it changes."""
    for row, line in enumerate(part, y):
        old = picture[row]
        new = "".join(under if over == "." else over for over, under in zip(line, old[x:]))
        picture[row] = old[:x] + new + old[x + len(new) :]


def cell(picture, column, row, width, height):
    rows = picture[row * height : (row + 1) * height]
    return [line[column * width : (column + 1) * width] for line in rows]


def png(picture, palette):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    index = {letter: number for number, letter in enumerate(palette)}
    pixels = b"".join(bytes([0, *(index[letter] for letter in line)]) for line in picture)
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 3, 0, 0, 0)),
            chunk(b"PLTE", b"".join(colour[:3] for colour in palette.values())),
            chunk(b"tRNS", b"".join(colour[3:] for colour in palette.values())),
            chunk(b"IDAT", zlib.compress(pixels, 9)),
            chunk(b"IEND", b""),
        ]
    )


def grids(path):
    """The sections of a file, checked to be rectangles."""
    for name, settings, picture in sections(path):
        if len({len(line) for line in picture}) > 1:
            raise SystemExit(f"{path}: the rows of [{name}] differ in length")
        yield name, settings, picture


def tiles(folder):
    """The tiles of a game. One that is `like` a tile of the first demo is a copy of it, perhaps dyed."""
    originals = {} if folder == ART else {name: picture for name, _, picture in tiles(ART)}
    for path in sorted((folder / "tiles").glob("*.txt")):
        for name, settings, picture in grids(path):
            if "like" in settings:
                dye = str.maketrans(*settings.get("dye", ":").split(":"))
                picture = [line.translate(dye) for line in originals[settings["like"].replace("_", " ")]]
            yield name, settings, picture


def tileset(folder):
    """Each picture keeps the column and row that it names, since the maps count on them."""
    parts = [
        (picture, int(settings["column"]) * TILE, int(settings["row"]) * TILE)
        for _, settings, picture in tiles(folder)
    ]
    sheet = blank(TILESET_COLUMNS * TILE, max(y + len(picture) for picture, _, y in parts))
    for picture, x, y in parts:
        paste(sheet, picture, x, y)
    return sheet


def person(heads, body):
    """A sheet of four steps facing down, left, right and up. The head dips on each stride."""
    sheet = blank(4 * TILE, 4 * PERSON_HEIGHT)
    body_height = len(body) // 3
    for row, (view, mirrored) in enumerate([(0, False), (1, False), (1, True), (2, False)]):
        for step in range(4):
            frame = blank(TILE, PERSON_HEIGHT)
            neck = PERSON_HEIGHT - body_height
            paste(frame, cell(body, step, view, TILE, body_height), 0, neck)
            paste(frame, cell(heads, view, 0, TILE, len(heads)), 0, neck - len(heads) + step % 2)
            if mirrored:
                frame = [line[::-1] for line in frame]
            paste(sheet, frame, step * TILE, row * PERSON_HEIGHT)
    return sheet


def people(path):
    """The sheet of each person, whose body may be one of the first demo's."""
    bodies = {name: picture for source in (ART / "sprites" / "people.txt", path) for name, _, picture in grids(source)}
    for name, settings, heads in grids(path):
        if "body" in settings:
            dye = str.maketrans("123", settings["colours"])
            yield name, person(heads, [line.translate(dye) for line in bodies[settings["body"]]])


def stills(path):
    """Single pictures. One that is `over` an earlier one is a patch on a copy of it, at `x` and `y`."""
    found = {}
    for name, settings, picture in grids(path):
        if "over" in settings:
            found[name] = list(found[settings["over"]])
            paste(found[name], picture, int(settings["x"]), int(settings["y"]))
        else:
            found[name] = picture
    return found.items()


def drawings(folder):
    """The path and grid of each picture. Any other file in sprites/ fills the folder of its own name."""
    yield "maps/tiles", tileset(folder)
    for path in sorted((folder / "sprites").glob("*.txt")):
        if path.stem == "people":
            for name, sheet in people(path):
                yield f"sprites/{name}", sheet
        elif path.stem == "creatures":
            for name, settings, frames in grids(path):
                yield f"sprites/{name}", frames if settings.get("rows") == "4" else frames * 4
        elif path.stem == "props":
            for name, _, frame in grids(path):
                yield f"sprites/{name}", [line * 4 for line in frame] * 4
        else:
            for name, picture in stills(path):
                yield f"{path.stem}/{name}", picture


def files(folder):
    """The path and bytes of each picture."""
    palette = colours(ART) | colours(folder)
    for name, picture in drawings(folder):
        yield f"{name}.png", png(picture, palette)
