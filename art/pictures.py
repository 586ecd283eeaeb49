"""Turns the pixel grids in tiles/ and sprites/ into PNG files."""

import struct
import zlib

from source import ART, lines, sections

TILE = 16
TILESET_COLUMNS = 32
PERSON_HEIGHT = 24
PALETTE = {line[0]: bytes.fromhex(line.split()[1]) for line in lines(ART / "palette.txt")}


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


def png(picture):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    index = {letter: number for number, letter in enumerate(PALETTE)}
    pixels = b"".join(bytes([0, *(index[letter] for letter in line)]) for line in picture)
    return b"".join(
        [
            b"\x89PNG\r\n\x1a\n",
            chunk(b"IHDR", struct.pack(">IIBBBBB", len(picture[0]), len(picture), 8, 3, 0, 0, 0)),
            chunk(b"PLTE", b"".join(colour[:3] for colour in PALETTE.values())),
            chunk(b"tRNS", b"".join(colour[3:] for colour in PALETTE.values())),
            chunk(b"IDAT", zlib.compress(pixels, 9)),
            chunk(b"IEND", b""),
        ]
    )


def grids(path):
    """The sections of a file, checked to be rectangles."""
    for name, settings, picture in sections(path):
        if len({len(line) for line in picture}) != 1:
            raise SystemExit(f"{path}: the rows of [{name}] differ in length")
        yield name, settings, picture


def tileset():
    """Each picture keeps the column and row that it names, since the maps count on them."""
    parts = [
        (picture, int(settings["column"]) * TILE, int(settings["row"]) * TILE)
        for path in sorted((ART / "tiles").glob("*.txt"))
        for _, settings, picture in grids(path)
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


def files():
    """The path and bytes of each picture."""
    sprites = ART / "sprites"
    yield "maps/tiles.png", png(tileset())

    bodies = {}
    for name, settings, picture in grids(sprites / "people.txt"):
        if "body" in settings:
            dye = str.maketrans("123", settings["colours"])
            body = [line.translate(dye) for line in bodies[settings["body"]]]
            yield f"sprites/{name}.png", png(person(picture, body))
        else:
            bodies[name] = picture

    for name, _, frames in grids(sprites / "creatures.txt"):
        yield f"sprites/{name}.png", png(frames * 4)

    for folder in ["items", "emotes", "animations", "effects"]:
        for name, _, picture in grids(sprites / f"{folder}.txt"):
            yield f"{folder}/{name}.png", png(picture)
