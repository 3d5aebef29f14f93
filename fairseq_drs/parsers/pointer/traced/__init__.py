"""The networks as ONNX files, which run on a CPU without torch and hold no weights."""
