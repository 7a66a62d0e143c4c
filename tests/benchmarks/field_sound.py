"""Hours of real speech, and what different devices would record of it. ffmpeg must be on PATH."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 16000
Samples = NDArray[np.float32]


def decode(path: Path) -> Samples:
    command: list[str | Path] = ["ffmpeg", "-v", "error", "-i", path, *f"-ac 1 -ar {RATE} -f f32le -".split()]
    return np.frombuffer(subprocess.check_output(command), np.float32)


def long_talk(sources: list[Path], seconds: float, seed: int, silent_work: bool = True) -> Samples:
    """Phrases of the sources in a random order, each at its own pitch so that none recurs exactly, with pauses."""
    random = np.random.default_rng(seed)
    speeches = [samples / samples.std() * 0.05 for samples in map(decode, sources) if len(samples) > 5 * RATE]
    talk = np.zeros(round(seconds * RATE), np.float32)
    position = 0
    while position < len(talk):
        speech = speeches[random.integers(len(speeches))]
        length = random.uniform(1, 4) * RATE
        times = random.uniform(0, len(speech) - length) + np.arange(0, length, random.uniform(0.8, 1.25))
        phrase = resample(speech, times)[: len(talk) - position]
        talk[position : position + len(phrase)] = phrase
        silent_work_s = random.uniform(10, 60) if random.random() < 0.02 and silent_work else 0
        position += len(phrase) + round((random.uniform(0, 0.6) + silent_work_s) * RATE)
    return talk


def resample(samples: Samples, positions: NDArray[np.floating]) -> Samples:
    before = np.minimum(positions.astype(np.int64), len(samples) - 2)
    share = (positions - before).astype(np.float32)
    return np.asarray(samples[before] * (1 - share) + samples[before + 1] * share, np.float32)


@dataclass(frozen=True)
class Device:
    """True time = start_s + (1 + drift_ppm / 1e6) * the file's time."""

    start_s: float
    length_s: float
    drift_ppm: float = 0
    noise_db: float = -30  # Beside the speech.
    gain_db: float = 0
    microphone: str = "anull"  # An ffmpeg filter.
    fps: str = "25"

    def true_time(self, file_time: float) -> float:
        return self.start_s + (1 + self.drift_ppm / 1e6) * file_time

    def record(self, talk: Samples, path: Path) -> Path:
        """A .wav is 24-bit sound alone. Anything else gets a tiny picture, and AAC."""
        source = f"-v error -y -f f32le -ar {RATE} -i -"
        picture = f"-f lavfi -i color=s=32x18:r={self.fps}:d={self.length_s} -preset ultrafast -pix_fmt yuv420p"
        coding = "-c:a pcm_s24le" if path.suffix == ".wav" else f"{picture} -c:a aac -aac_coder fast -b:a 32k"
        filters = f"-af {self.microphone},volume={self.gain_db}dB"
        random = np.random.default_rng(list(path.name.encode()))
        path.parent.mkdir(exist_ok=True)
        total, block = round(self.length_s * RATE), 60 * RATE
        with subprocess.Popen(
            ["ffmpeg", *f"{source} {coding} {filters}".split(), path], stdin=subprocess.PIPE
        ) as coder:
            assert coder.stdin
            for first in range(0, total, block):
                own = np.arange(first, min(first + block, total))
                heard = resample(talk, self.start_s * RATE + own * (1 + self.drift_ppm / 1e6))
                noise = random.standard_normal(len(own), np.float32) * np.float32(0.05 * 10 ** (self.noise_db / 20))
                coder.stdin.write((heard + noise).tobytes())
        if coder.returncode != 0:
            raise RuntimeError(f"ffmpeg could not write {path}")
        return path


ROOM = "aecho=1:0.6:17|41|73|131|197:0.6|0.5|0.4|0.3|0.2"
HOUSING = "highpass=300,lowpass=2500,aecho=1:0.8:7|29:0.5|0.3"
PHONE = "highpass=150,acompressor=threshold=0.02:ratio=8,aecho=1:0.7:23|59:0.4|0.3"
