"""Reads the text files in this folder: `[name] key=value` headings, each over its lines."""

from pathlib import Path

ART = Path(__file__).resolve().parent


def lines(path):
    """The lines of a file that are neither empty nor comments."""
    stripped = (line.strip() for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in stripped if line and not line.startswith("#")]


def sections(path):
    """Each heading's name, its settings and its lines."""
    found = []
    for line in lines(path):
        if line.startswith("["):
            name, settings = line[1:].split("]")
            found.append((name, dict(pair.split("=") for pair in settings.split()), []))
        else:
            found[-1][2].append(line)
    return found
