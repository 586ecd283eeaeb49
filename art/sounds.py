"""Turns the tunes in music.txt and sounds.txt into WAV files."""

import io
import math
import wave

from source import sections

RATE = 11025
SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
RELEASE = 0.08

# The strength of each harmonic, seconds to full volume, and how fast the note dies away.
INSTRUMENTS = {
    "flute": ([1, 0.25, 0.12], 0.03, 0.9),
    "harp": ([1, 0.45, 0.2, 0.1], 0.004, 6),
    "bell": ([1, 0, 0.15, 0.3], 0.002, 3.5),
    "bass": ([1, 0.5, 0.15], 0.01, 2),
    "chip": ([1, 0, 0.33, 0, 0.2, 0, 0.14], 0.002, 7),
}


def pitch(note):
    """The frequency of a note such as `a4`, `f#5` or `bb3`."""
    semitone = SEMITONES[note[0]] + note[1:].count("#") - note[1:].count("b")
    return 440 * 2 ** (int(note[-1]) - 4 + (semitone - 9) / 12)


def tone(instrument, frequency, seconds):
    harmonics, attack, decay = INSTRUMENTS[instrument]
    audible = [(n, level) for n, level in enumerate(harmonics, 1) if n * frequency < RATE / 2]
    for sample in range(int((seconds + RELEASE) * RATE)):
        time = sample / RATE
        envelope = min(time / attack, 1, (seconds + RELEASE - time) / RELEASE) * math.exp(-decay * time)
        yield envelope * sum(level * math.sin(math.tau * n * frequency * time) for n, level in audible)


def notes(words):
    """The first step, name and length in steps of each note."""
    for step, word in enumerate(words):
        if word not in ("-", "."):
            length = 1
            while words[step + length : step + length + 1] == ["-"]:
                length += 1
            yield step, word, length


def mix(lines, step_seconds, looped):
    """Lines of one instrument follow each other. In a loop, the last notes ring into the first."""
    voices = {}
    for line in lines:
        instrument, volume, *words = line.replace("|", " ").split()
        voices.setdefault((instrument, float(volume)), []).extend(words)
    seconds = max(map(len, voices.values())) * step_seconds + (0 if looped else RELEASE)
    samples = [0.0] * round(seconds * RATE)
    for (instrument, volume), words in voices.items():
        for step, note, length in notes(words):
            start = round(step * step_seconds * RATE)
            for at, value in enumerate(tone(instrument, pitch(note), length * step_seconds), start):
                samples[at % len(samples)] += volume * value
    return samples


def wav(samples):
    """Eight bits a sample, at full scale to keep their hiss low: scripts set the volume."""
    scale = 120 / max(map(abs, samples))
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 1, RATE, 0, "NONE", ""))
        file.writeframes(bytes(128 + round(sample * scale) for sample in samples))
    return out.getvalue()


def files(source):
    """The path and bytes of each tune and sound."""
    for folder in ["music", "sounds"]:
        for name, settings, lines in sections(source / f"{folder}.txt"):
            yield f"{folder}/{name}.wav", wav(mix(lines, float(settings["step"]), folder == "music"))
