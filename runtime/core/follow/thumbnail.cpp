#include "follow/thumbnail.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr int kLevel = 3 * kIntervals + 1;  // of the pyramid: blurred by about a third of a cell
// The correlation of the gradients: a step along a path leaves about 0.55, and a hand's sway 0.9.
constexpr float kMovedOn = 0.6f, kSwayed = 0.9f;

}  // namespace

Thumbnail::Thumbnail(const Workspace& work) {
  if (static_cast<int>(work.octaves.size()) > work.first_octave)
    sample(work.layer_at(kLevel).second);
}

Thumbnail::Thumbnail(const Kernels& kernels, const Frame& frame, Workspace& spare,
                     const Stop& stop) {
  if (kernels.shrink(spare, frame, {kAcross, kDown, kMaxRows / 2}, stop)) sample(spare.picture);
}

void Thumbnail::sample(const Plane& layer) {
  for (int i = 0; i < kAcross * kDown; ++i)
    greys_[i] = layer.row((2 * (i / kAcross) + 1) * layer.height /
                          (2 * kDown))[(2 * (i % kAcross) + 1) * layer.width / (2 * kAcross)];
}

float Thumbnail::sameness(const Thumbnail& other) const {
  float both = 0, ours = 0, theirs = 0;
  for (int i = 0; i < kAcross * (kDown - 1); ++i)
    for (const int next : {i % kAcross + 1 < kAcross ? i + 1 : i, i + kAcross}) {
      const float a = greys_[next] - greys_[i], b = other.greys_[next] - other.greys_[i];
      both += a * b, ours += a * a, theirs += b * b;
    }
  if (ours == 0 || theirs == 0) return 0;
  return std::clamp((both / std::sqrt(ours * theirs) - kMovedOn) / (kSwayed - kMovedOn), 0.0f,
                    1.0f);
}

}  // namespace placeprint
