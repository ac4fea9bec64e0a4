// The engine's own scorer: ONNX in zlib. Written by `measure fit` (docs/method.md).
