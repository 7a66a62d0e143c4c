"""Labelling edited videos, beside PySceneDetect, a Python pipeline and ffmpeg's bare decode."""

import shutil
import sys
from pathlib import Path

import torch
from bench import Bench, median_run, pairs_of, peer, report, self_timed
from material import FRAME_MODEL, TEXT_MODEL, edited_video, ffmpeg, model_folder, narration, write_srt
from measure import Run, measure
from safetensors.torch import load_file

ROUNDS = 3

PYSCENEDETECT = """
import sys, time
from scenedetect import ContentDetector, detect
began = time.perf_counter()
scenes = detect(sys.argv[1], ContentDetector(min_scene_len=2.0))
print(time.perf_counter() - began, *(start.frame_num for start, _ in scenes[1:]))
"""


def bare_decode(*videos: Path) -> Run:
    runs = [measure("ffmpeg", "-nostdin", "-v", "error", "-i", video, "-f", "null", "-") for video in videos]
    return Run(sum(run.seconds for run in runs), max(run.megabytes for run in runs))


def shots(bench: Bench) -> None:
    video = edited_video(bench)
    ours, gradual, theirs, decodes = [], [], [], []
    for _ in range(ROUNDS):
        ours.append(measure(bench.bin / "find_cuts", video, "content"))
        gradual.append(measure(bench.bin / "find_cuts", video, "gradual"))
        decodes.append(bare_decode(video))
        run = measure(sys.executable, "-c", PYSCENEDETECT, video)
        seconds, *their_cuts = run.output.split()
        theirs.append(Run(float(seconds), run.megabytes))
    our_cuts = set(ours[0].output.split())
    agreement = f"{len(our_cuts & set(their_cuts))} of {len(our_cuts | set(their_cuts))} cuts"
    report("Shots : PySceneDetect", median_run(ours), median_run(theirs), agreement)
    report("Shots : ffmpeg's decode", median_run(gradual), median_run(decodes))


def corpus_agreement(ours: Path, theirs: Path) -> str:
    cosines, same, total = [], 0, 0
    for record in map(load_file, ours.glob("videos/*.safetensors")):
        source, entry = (bytes(record[name].tolist()).decode() for name in ("source", "frames.entry"))
        other = load_file(theirs / f"{Path(source).stem}.safetensors")
        pictures = zip(load_file(ours / entry)["picture"].float(), other["picture"].float(), strict=False)
        cosines += [torch.cosine_similarity(a, b, 0) for a, b in pictures]
        together = (record["shots.span_us"][:, :1] / 1e6 - other["starts"]).abs() < 0.005
        same += int((together & ((record["shots.p_ego"][:, None] >= 0.5) == (other["p_ego"] >= 0.5))).sum())
        total += max(together.shape)
    return f"{same} of {total} shots and views; mean cosine {torch.stack(cosines).mean():.3f}"


def corpus(bench: Bench) -> None:
    (videos := bench.scratch / "narrated").mkdir(exist_ok=True)
    ffmpeg("-i", edited_video(bench), "-c copy -f segment -segment_time 150 -reset_timestamps 1", videos / "%d.mp4")
    for index, video in enumerate(sorted(videos.glob("*.mp4"))):
        write_srt(narration(bench, 140, skip_videos=10 * index), video.with_suffix(".srt"))
    models = [model_folder(name) for name in (FRAME_MODEL, TEXT_MODEL)]
    ours, theirs = {}, {}
    for precision in bench.precisions():
        shutil.rmtree(folder := bench.scratch / f"corpus_{precision}", ignore_errors=True)
        settings = (f"--set=precision={precision}", "--set=text.sentences=false")
        ours[precision] = bench.tool("sav-pseudolabel", videos, "-o", folder, *settings)
    for precision in {peers for _, peers in pairs_of(bench.precisions())}:
        output = bench.scratch / f"peer_{precision}"
        theirs[precision] = self_timed(peer("peer_corpus.py", bench.device, precision, videos, output, *models))
    for a, b in pairs_of(bench.precisions()):
        agreement = corpus_agreement(bench.scratch / f"corpus_{a}", bench.scratch / "peer_fp32")
        report(f"Video to corpus, {a} : {b}", ours[a], theirs[b], agreement)
