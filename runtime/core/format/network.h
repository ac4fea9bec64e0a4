// Reading the network's layers from its ONNX file (docs/format.md).
#pragma once

#include "data/network.h"

namespace placeprint {

// Null, or what is wrong. The network has views of the bytes. The graph is not read: the file's
// arrays say all that the engine needs, and `export` checks that the two agree.
const char* read_network(Span<uint8_t> onnx, Network& network);

}  // namespace placeprint
