"""peer_faster_whisper.py BATCH VIDEO MODEL: as transcribe.cpp, with faster-whisper in int8 and a greedy search."""

import os
import subprocess
import sys
import time

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel


def main(batch: str, video: str, folder: str) -> None:
    began = time.perf_counter()
    decode = ["ffmpeg", "-v", "error", "-i", video, "-ac", "1", "-ar", "16000", "-f", "f32le", "-"]
    sound = np.frombuffer(subprocess.check_output(decode), np.float32)
    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=len(os.sched_getaffinity(0)))
    options = {"beam_size": 1, "temperature": 0, "word_timestamps": True, "condition_on_previous_text": False}
    if batch == "1":
        segments, _ = model.transcribe(sound, **options)
    else:
        segments, _ = BatchedInferencePipeline(model).transcribe(sound, batch_size=int(batch), **options)
    text = "".join(segment.text for segment in segments)
    print(time.perf_counter() - began, text, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
