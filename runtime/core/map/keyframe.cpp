#include "map/keyframe.h"

#include <algorithm>

#include "shortlist/cells.h"
#include "verify/edges.h"

namespace placeprint {

// A taught photo is described in synthetic views too. A keyframe's neighbours stand in for those.
Record make_keyframe(OfflineMatcher& matcher, const Pass& pass, Keyframe::Facts facts,
                     std::vector<float> gathered) {
  const Workspace& work = pass.work;
  const bool seen = pass.progress.picture.width > 0;
  facts.size[0] = static_cast<int16_t>(seen ? work.picture.width : 1);
  facts.size[1] = static_cast<int16_t>(seen ? work.picture.height : 1);
  KeypointSet sampled;
  for (int i = 0; i < std::min(pass.progress.described, kKeyframeKeypoints); ++i)
    sampled.add({work.keypoints[i], 1, 0}, &work.descriptors[i * kSiftSize]);
  const auto projected = [&](const KeypointSet& set) {
    return set.projected(matcher.kernels, matcher.model.projection);
  };
  KeypointSet own = projected(sampled);
  PackedPlace place = matcher.rate(own, facts.size);
  if (seen) place.edge_cells = EdgeComparer().map_of(matcher.kernels, work);
  const Network& network = matcher.model.network;
  if (seen && network) place.cell_words = Cells().stored(matcher.kernels, network, work.picture);
  place.cell_starts.back() = static_cast<int32_t>(place.cell_words.size());
  place.edge_starts.back() = static_cast<int32_t>(place.edge_cells.size());

  matcher.show(own, own.size(), facts.size);
  const Signature signature = matcher.sign(1);
  matcher.show(projected(sampled.mirrored(facts.size[0], true)), own.size(), facts.size);
  facts.strangers = strangers_of(matcher.match(place.stored()).evidence, std::move(gathered));
  return Keyframe::record_of(facts, place.stored(), span_of(signature), network);
}

}  // namespace placeprint
