"""The networks as ONNX graphs, which run on a CPU without torch. A graph holds no weights."""
