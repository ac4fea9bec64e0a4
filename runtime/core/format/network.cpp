#include "format/network.h"

#include <algorithm>
#include <string>

#include "format/checksums.h"
#include "format/protobuf.h"

namespace placeprint {
namespace {

using namespace protobuf;

constexpr size_t kMostLayers = 16;
constexpr int kMostChannels = 256;

// The last field of a message that has this key.
Bytes field(Bytes message, uint64_t wanted) {
  Bytes found;
  each_field(message, [&](uint64_t key, uint64_t, Bytes bytes) {
    if (key == wanted) found = bytes;
    return true;
  });
  return found;
}

// The raw data of one of the graph's initializers, or nothing.
Span<uint8_t> array(Bytes graph, const std::string& name) {
  Bytes found;
  each_field(graph, [&](uint64_t key, uint64_t, Bytes tensor) {
    if (key == nested(5) && field(tensor, nested(8)) == name) found = field(tensor, nested(9));
    return true;
  });
  return {reinterpret_cast<const uint8_t*>(found.data()), found.size()};
}

std::vector<int16_t> numbers(Span<uint8_t> bytes) {
  std::vector<int16_t> values(bytes.size / 2);
  std::copy_n(bytes.data, 2 * values.size(), reinterpret_cast<uint8_t*>(values.data()));
  return values;
}

}  // namespace

const char* read_network(Span<uint8_t> onnx, Network& network) {
  const char* malformed = "the network is not one that this engine can run";
  const Bytes graph = field({reinterpret_cast<const char*>(onnx.data), onnx.size}, nested(7));
  const std::vector<int16_t> plan = numbers(array(graph, "plan"));
  if (plan.size() > 3 * kMostLayers) return malformed;
  std::vector<int> steps;  // of each layer's outputs, in pixels
  std::vector<Layer> layers;
  int channels = 1, step = 1, joins = 0;
  for (size_t at = 0; at + 3 <= plan.size(); at += 3) {
    const std::string number = std::to_string(at / 3);
    const Span<uint8_t> codes = array(graph, "weights." + number);
    Layer layer{channels,
                0,
                plan[at],
                plan[at + 1],
                plan[at + 2],
                codes.data,
                numbers(array(graph, "factors." + number)),
                numbers(array(graph, "biases." + number))};
    layer.outputs = static_cast<int>(layer.factors.size());
    if (layer.joined >= 0) {
      if (++joins > 1 || layer.joined >= static_cast<int>(steps.size()) ||
          2 * steps[layer.joined] != step)
        return malformed;
      layer.inputs += layers[layer.joined].outputs, step /= 2;
    }
    // The first layer takes four pixels at a time, where the others take four channels.
    const bool shaped =
        at == 0 ? layer.size == 4 && layer.stride == 2
                : (layer.size == 1 || layer.size == 3) && (layer.stride == 1 || layer.stride == 2);
    if (!shaped || (step *= layer.stride) > kCoarsest || layer.outputs == 0 ||
        layer.outputs % kBlock != 0 || layer.outputs > kMostChannels ||
        layer.biases.size() != layer.factors.size() ||
        std::count(layer.factors.begin(), layer.factors.end(), INT16_MIN) > 0 ||
        codes.size != static_cast<size_t>(layer.outputs / kBlock * layer.rows() * kRowBytes))
      return malformed;
    channels = layer.outputs, steps.push_back(step), layers.push_back(std::move(layer));
  }
  const Span<uint8_t> words = array(graph, "codebook");
  const References codebook{words, {}, static_cast<int>(words.size / kBlockBytes) * kBlock};
  if (channels != kCellOutputs || step != kCellSide || words.size == 0 || check(codebook))
    return malformed;
  network = {std::move(layers), codebook, crc32(onnx)};
  return nullptr;
}

}  // namespace placeprint
