"""The footage, narration and encoders that the benchmarks work on."""

import csv
import itertools
import subprocess
from dataclasses import dataclass
from pathlib import Path

import torch
from bench import Bench

FRAME_MODEL = "facebook/dinov2-small"
SPEECH_MODEL = "openai/whisper-base"
TEXT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SPEECH_S = 180


@dataclass
class Sentence:
    start_s: float
    end_s: float
    text: str


def ffmpeg(*arguments: str | Path, stdin: bytes = b"") -> bytes:
    """Strings are split at spaces; paths stay whole."""
    words = [word for argument in arguments for word in (argument.split() if isinstance(argument, str) else [argument])]
    return subprocess.run(
        ["ffmpeg", "-v", "error", "-y", *words], input=stdin, stdout=subprocess.PIPE, check=True
    ).stdout


def model_folder(name: str) -> Path:
    from huggingface_hub import snapshot_download  # A bare GPU node may lack it.

    return Path(
        snapshot_download(
            name, allow_patterns=["config.json", "generation_config.json", "model.safetensors", "tokenizer*.json"]
        )
    )


def real_frames(bench: Bench, count: int, size: tuple[int, int]) -> torch.Tensor:
    """[count, height, width, 3] in bytes."""
    raw = f"-vf fps=1/4,scale={size[0]}:{size[1]} -pix_fmt rgb24 -f rawvideo -"
    real = b"".join(ffmpeg("-i", video, raw) for video in bench.real("edited/vlog_*.mp4")[:8])
    pixels = torch.frombuffer(bytearray(real), dtype=torch.uint8).view(-1, size[1], size[0], 3)
    return pixels[torch.arange(count) % len(pixels)]


def narration(bench: Bench, seconds: float, skip_videos: int = 0) -> list[Sentence]:
    """Real transcripts at their own pace, one video's after another."""
    with bench.real("narration/youcook2.csv")[0].open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if int(row["video"]) > skip_videos and row["text"].strip(" .,")]
    sentences, clock = [], 0.0
    for row, following in itertools.pairwise(rows):
        length = min(max(float(following["start_s"]) - float(row["start_s"]), 1), 15)
        if clock + length > seconds:
            break
        sentences.append(Sentence(clock, clock + length - 0.1, row["text"]))
        clock += length
    return sentences


def write_srt(sentences: list[Sentence], path: Path) -> Path:
    def clock(seconds: float) -> str:
        seconds = round(seconds, 3)
        return f"{seconds // 3600:02.0f}:{seconds // 60 % 60:02.0f}:{seconds % 60:06.3f}".replace(".", ",")

    cues = (f"{i + 1}\n{clock(s.start_s)} --> {clock(s.end_s)}\n{s.text}\n\n" for i, s in enumerate(sentences))
    path.write_text("".join(cues))
    return path


def edited_video(bench: Bench) -> Path:
    """Ten minutes of 360p30 at 600 kb/s: the real vlogs, one after another and again from the start."""
    path = bench.scratch / "ten_minutes.mp4"
    if not path.exists():
        vlogs = bench.real("edited/vlog_*.mp4") * 2
        pictures = "".join(f"[{i}:v]scale=640:360,setsar=1,fps=30[v{i}];" for i in range(len(vlogs)))
        joined = "".join(f"[v{i}]" for i in range(len(vlogs))) + f"concat=n={len(vlogs)}"
        inputs: list[str | Path] = [word for vlog in vlogs for word in ("-threads 1 -i", vlog)]
        ffmpeg(*inputs, f"-filter_complex {pictures}{joined} -t 600 -an -preset veryfast -b:v 600k", path)
    return path


def speaking_video(bench: Bench) -> Path:
    """The sound of real vlogs, one after another, under a blank picture."""
    raw = b"".join(ffmpeg("-i", video, "-vn -ac 1 -ar 16000 -f s16le -") for video in bench.real("vlogs/*.mp4")[:24])
    path = bench.scratch / "speech.mov"
    ffmpeg(f"-f lavfi -i color=s=64x36:r=1 -f s16le -ar 16000 -i - -t {SPEECH_S} -c:a pcm_s16le", path, stdin=raw)
    return path


@dataclass(frozen=True)
class Recording:
    """A camera's format. `seconds` of a take are encoded in it, and played twice."""

    name: str
    options: str
    seconds: int = 30


H264 = "-preset veryfast -sc_threshold 0"
FULL_HD = Recording("full_hd", f"-s 1920x1080 {H264} -b:v 16M -g 30")
LONG_GOP = Recording("long_gop", f"-s 1920x1080 {H264} -b:v 16M -g 240")
UHD = Recording("uhd", f"-s 3840x2160 {H264} -b:v 60M -g 30", 10)
X265 = "-c:v libx265 -preset ultrafast -x265-params scenecut=0:log-level=error"
UHD_HEVC = Recording("uhd_hevc", f"-s 3840x2160 {X265} -pix_fmt yuv420p10le -b:v 45M -g 30", 10)


def enlarged_cameras(bench: Bench, recording: Recording = FULL_HD) -> list[Path]:
    """Three cameras of a real take at 30 fps, over real speech."""
    cameras, once, speech = [], bench.scratch / "once.mp4", speaking_video(bench)
    for source in bench.real("multicam/cooking/*.mp4")[:3]:
        cameras.append(path := bench.scratch / f"{recording.name}_{source.name}")
        if not path.exists():
            ffmpeg("-i", source, f"-t {recording.seconds} -aspect 16:9 {recording.options}", once)
            sound = (f"-t {2 * recording.seconds} -i", speech)
            ffmpeg("-stream_loop 1 -i", once, *sound, "-map 0:v -map 1:a -c:v copy -ar 48000", path)
    return cameras


def cards_with_proxies(bench: Bench) -> list[Path]:
    """The cameras in 1080p, each beside a proxy like a GoPro's."""
    cards = []
    for camera in enlarged_cameras(bench):
        cards.append(path := bench.scratch / "cards" / camera.name)
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            ffmpeg("-i", camera, f"-s 768x432 {H264} -b:v 2M -g 30 -c:a copy -f mp4", path.with_suffix(".LRV"))
            path.hardlink_to(camera)
    return cards


def enlarge(source: Path, path: Path, late_s: float) -> None:
    """Just large enough to be skimmed, with a key frame each second. It may begin late, and keeps its length."""
    shift = f"trim={late_s},setpts=PTS-STARTPTS,tpad=stop_mode=clone:stop_duration={late_s}"
    size = "scale='2*ceil(480*sqrt(dar))':'2*ceil(480/sqrt(dar))',setsar=1"
    keys = "-force_key_frames expr:gte(t,n_forced)"
    ffmpeg("-i", source, f"-vf {shift},{size} -preset ultrafast -crf 18 {keys}", path)


def enlarged_take(bench: Bench, take: Path, late_s: float = 0) -> list[Path]:
    folder = bench.scratch / f"takes_{late_s}" / take.parent.name / take.name
    folder.mkdir(parents=True, exist_ok=True)
    for source in sorted(take.glob("*.mp4")):
        if not (folder / source.name).exists():
            enlarge(source, folder / source.name, late_s)
    return sorted(folder.glob("*.mp4"))


def repeated(source: Path, times: int, path: Path) -> Path:
    """Its name goes into the file, so that no two have one content hash."""
    ffmpeg(f"-stream_loop {times - 1} -i", source, f"-c copy -metadata title={path.stem}", path)
    return path
