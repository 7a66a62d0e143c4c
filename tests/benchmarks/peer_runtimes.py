"""peer_runtimes.py RUNTIME FOLDER: as tensor_benchmark's frames, with FOLDER's ONNX file in OpenVINO or ONNX Runtime.

Each core encodes batches of its own, which is the fastest way for both.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

Encoder = Callable[[NDArray[np.uint8]], NDArray[np.float32]]
CORES = len(os.sched_getaffinity(0))


def load(runtime: str, folder: Path, shape: tuple[int, ...]) -> Encoder:
    if runtime == "OpenVINO":
        import openvino

        settings = {"PERFORMANCE_HINT": "THROUGHPUT", "NUM_STREAMS": CORES}
        model = openvino.Core().read_model(folder / "frames.onnx")
        model.reshape(list(shape))
        compiled, own = openvino.Core().compile_model(model, "CPU", settings), threading.local()

        def infer(pixels: NDArray[np.uint8]) -> NDArray[np.float32]:
            own.request = getattr(own, "request", None) or compiled.create_infer_request()
            return np.array(own.request.infer(pixels)[0])

        return infer
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / ("int8.onnx" if "int8" in runtime else "frames.onnx"), options)
    return lambda pixels: session.run(None, {"pixels": pixels})[0]


def main(runtime: str, folder: str) -> None:
    pixels = load_file(Path(folder, "inputs.safetensors"))["pixels"]
    encoders = {batch: load(runtime, Path(folder), pixels[:batch].shape) for batch in (1, 4)}
    with ThreadPoolExecutor(CORES) as pool:

        def work(batch: int) -> NDArray[np.float32]:
            return np.concatenate(list(pool.map(encoders[batch], np.split(pixels, len(pixels) // batch))))

        def seconds(batch: int) -> float:
            began = time.perf_counter()
            work(batch)
            return time.perf_counter() - began

        save_file({"features": work(4)}, Path(folder, "theirs.safetensors"))
        best = min(encoders, key=seconds)
        print(*(seconds(best) for _ in range(3)))


if __name__ == "__main__":
    main(*sys.argv[1:])
