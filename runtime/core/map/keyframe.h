// From a frame that has been searched to a keyframe.
#pragma once

#include "enrol/offline_matcher.h"
#include "map/records.h"
#include "verify/pass.h"

namespace placeprint {

constexpr int kKeyframeKeypoints = 640;  // as many as keep a keyframe under 30 kB

// The pass and the matcher hold the frame. `gathered` is the evidence that it drew from keyframes
// that show other scenes. `facts` needs only the number and the full size.
Record make_keyframe(OfflineMatcher& matcher, const Pass& pass, Keyframe::Facts facts,
                     std::vector<float> gathered);

}  // namespace placeprint
