"""One ONNX file in ONNX Runtime."""

import os
from functools import partial
from pathlib import Path

import numpy as np

from fairseq_drs.base.errors import BUGS, DrsError
from fairseq_drs.base.overlap import Later, started
from fairseq_drs.parsers.encoders.bundle import Arrays
from fairseq_drs.parsers.model_folders.description import DESCRIPTION
from fairseq_drs.parsers.pointer.traced import stored

# Otherwise its import writes a device id under the home folder, and queues reports there.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime  # noqa: E402

onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it first.

_SLOWER = ["BiasGeluFusion"]  # Its kernel takes twice as long as the two that it replaces.
_TYPES = {"tensor(int64)": np.int64, "tensor(float)": np.float32}


class Session:
    """One ONNX file. It computes on one thread, and several threads may call it at once."""

    def __init__(
        self, folder: Path, onnx_files: stored.OnnxFiles, name: str, weights: Arrays
    ) -> None:
        path, options = stored.path_of(folder, name), onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Its pools would grow with each new shape of batch, and never shrink.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            arrays = {n: weights[n] for n in onnx_files.weights[name]}
            arrays |= {n: a.astype(np.float32) for n, a in arrays.items() if a.dtype == np.float16}
            values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays.values()))
            options.add_external_initializers(list(arrays), values)
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER
            )
        except KeyError as error:
            raise DrsError(f"{folder}: its weights do not fit {DESCRIPTION}.") from error
        except BUGS:
            raise
        except Exception as error:  # Its errors have no common class.
            raise DrsError(f"{path}: cannot load this file. Export the model again.") from error
        self._early = name in (stored.ENCODING, stored.QUICK_ENCODING)
        self._types = {each.name: _TYPES[each.type] for each in self._session.get_inputs()}

    def start(self, **inputs: np.ndarray) -> Later[list[np.ndarray]]:
        """Start a run. Inputs that the ONNX file does not declare are dropped."""
        typed = {name: np.asarray(inputs[name], kind) for name, kind in self._types.items()}
        return started(partial(self._session.run, None, typed), self._early)
