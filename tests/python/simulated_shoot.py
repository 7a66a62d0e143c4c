"""Devices that record one room. Each frame shows the true time as bars, so a render can be checked against the room."""

from pathlib import Path

import numpy as np
from material import ffmpeg
from support import read_frames

RATE = 16000
BITS, BAR, HEIGHT = 16, 4, 36


def babble(seconds, seed, pitch=130):
    """Syllables with a gliding pitch and their own formants, in phrases. None recurs."""
    random = np.random.default_rng(seed)
    samples, position = np.zeros(round((seconds + 1) * RATE), np.float32), 0
    while position < seconds * RATE:
        count = round(random.uniform(0.12, 0.28) * RATE)
        glide = pitch * np.linspace(*random.uniform(0.8, 1.25, 2), count)
        phase, harmonics = 2 * np.pi * np.cumsum(glide) / RATE, np.arange(1, 25)
        formants = random.uniform([300, 1000, 2200], [900, 2000, 3200])
        weights = np.exp(-(((harmonics[:, None] * pitch - formants) / 200) ** 2)) @ [1, 0.6, 0.3] + 0.03
        syllable = weights @ np.sin(harmonics[:, None] * phase + random.uniform(0, 7, (24, 1))) * np.hanning(count)
        samples[position : position + count] = syllable / syllable.std() * random.uniform(0.03, 0.06)
        position += count + round(random.uniform(0.15, 0.3) * RATE) * (random.random() < 0.2)
    return samples[: round(seconds * RATE)]


def between(samples, begin, end):
    """The same samples, silent outside a span of seconds."""
    times = np.arange(len(samples)) / RATE
    return samples * ((begin <= times) & (times < end))


def record(name, channels, start, length, *options, drift=0.0, lost=(0, 0), mute=(0, 0), noise_db=-70, fps=25):
    """A .wav, or a video, of `channels` from true time `start`. `lost` is a time in the file and the seconds lost."""

    def true_times(rate):
        own = np.arange(round(length * rate)) / rate
        return start + own * (1 + drift) + lost[1] * (own >= lost[0])

    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    channels, times = np.atleast_2d(channels), true_times(RATE)
    sound = np.stack([np.interp(times * RATE, np.arange(len(room)), room) for room in channels], 1)
    sound += np.random.default_rng(list(name.encode())).normal(0, 10 ** (noise_db / 20), sound.shape)
    sound[(mute[0] <= times) & (times < mute[1])] = 0
    source, samples = f"-f f32le -ar {RATE} -ac {len(channels)} -i -", sound.astype(np.float32).tobytes()
    if path.suffix.lower() == ".wav":
        ffmpeg(source, "-c:a pcm_s24le", *options, path, stdin=samples)
        return name
    bars = (np.round(true_times(fps) * 100).astype(int)[:, None] >> np.arange(BITS) & 1).astype(np.uint8) * 255
    raw = path.with_suffix(".raw")
    bars.repeat(BAR, 1)[:, None].repeat(HEIGHT, 1).tofile(raw)
    picture = f"-f rawvideo -pix_fmt gray -s {BITS * BAR}x{HEIGHT} -r {fps} -i"
    coding = "-pix_fmt yuv420p -preset ultrafast -g 12 -aac_coder fast"
    ffmpeg(picture, raw, source, coding, *options, path, stdin=samples)
    raw.unlink()
    return name


def sound_of(path, channels=1):
    return np.frombuffer(ffmpeg("-i", Path(path), f"-ac {channels} -ar {RATE} -f f32le -"), np.float32).reshape(
        -1, channels
    )


def times_shown(path):
    """The true time of each frame."""
    rows = read_frames(Path(path), BITS * BAR, HEIGHT)[:, HEIGHT // 2, BAR // 2 :: BAR, 1]
    return (rows > 127) @ (1 << np.arange(BITS)) / 100


def find(excerpt, room, near, reach=0.08):
    """How alike an excerpt is to the room within `reach` seconds of a true time, and how many decibels louder."""
    first = max(0, round((near - reach) * RATE))
    around = np.pad(room, (0, RATE))[first : first + len(excerpt) + round(2 * reach * RATE)].astype(float)
    sums = np.cumsum(np.r_[0, around**2])
    energies = sums[len(excerpt) :] - sums[: -len(excerpt)] + 1e-9
    size = 1 << len(around).bit_length()
    products = np.fft.irfft(np.fft.rfft(around, size) * np.fft.rfft(excerpt, size).conj())[: len(energies)]
    likeness = np.abs(products) / np.sqrt(energies * (excerpt @ excerpt + 1e-12))
    return likeness.max(), 10 * np.log10((excerpt @ excerpt + 1e-12) / energies[likeness.argmax()])


def assert_heard_in_step(path, room, fps=25, spread_db=4):
    """Each second has the room's sound for its picture, at one level. Returns the true time of each frame."""
    shown, sound, gains = times_shown(path), sound_of(path)[:, 0], []
    for second in range(len(shown) // fps):
        results = []
        # In halves, since a second may hold a jump between takes or a change of device.
        for frame in (second * fps, second * fps + fps // 2):
            excerpt = sound[frame * RATE // fps :][: RATE // 2]
            results.append(find(excerpt, room, shown[frame]))
        likeness, gain = max(results)
        assert likeness > 0.7, f"second {second} shows {shown[second * fps]} s, but is not heard so"
        gains.append(gain)
    assert np.ptp(gains) < spread_db, np.round(gains)
    return shown


def assert_shows(shown, spans):
    """The frames run forward through all of the spans of true time, and show nothing else."""
    assert np.diff(shown).min() > -0.06
    for begin, end in spans:
        wanted = np.arange(begin + 0.3, end - 0.3, 0.1)
        assert np.abs(wanted[:, None] - shown).min(1).max(initial=0) < 0.15, f"some of {begin} to {end} s is missing"
    assert all(any(begin - 0.1 <= time <= end + 0.1 for begin, end in spans) for time in shown)
