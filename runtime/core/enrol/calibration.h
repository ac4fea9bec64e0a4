// Calibration: how a new place compares with the rest of its model, in training and in teaching.
//
// A place's strangers are pictures that do not show it: its mirror image, and photos of other
// places. They are matched from keypoints alone, since a taught file holds no pixels.
#pragma once

#include <vector>

#include "enrol/offline_matcher.h"
#include "session/session.h"

namespace placeprint {

// Signatures of photos, made as a frame's is, and the place that each photo shows.
struct SampleFrames {
  Signatures signatures;
  Span<int32_t> places;
  std::vector<double> scales = scales_of(signatures);
};

// A stored signature's usual similarity to frames of other places. Some resemble every frame, so
// the shortlist subtracts this.
float baseline_of(const Kernels& kernels, const int16_t* signature, int place,
                  const SampleFrames& frames);

// The evidence for a place in the mirror image of a photo, given its keypoints as sampled.
float mirror_evidence(OfflineMatcher& matcher, const KeypointSet& sampled, const int16_t* size,
                      const Stored& place);

// Makes a photo's projected keypoints the matcher's queries, for the two functions below.
void show_as_stranger(OfflineMatcher& matcher, const KeypointSet& projected, const int16_t* size);

struct OtherPlace {
  int number;
  Stored stored;
  float score;  // on input, its signature's similarity to the photo; on output, its evidence
};
// Ranks, screens and matches places as a frame's deepest rung does. Returns the few that were
// matched in full.
std::vector<OtherPlace> match_others(OfflineMatcher& matcher, std::vector<OtherPlace> others);
// The same for all places of the matcher's model except `own`.
std::vector<OtherPlace> match_other_trained(OfflineMatcher& matcher, int own);

// Runs the whole engine on up to three of a place's photos, both with the place and with it left
// out, to find its look-alikes and twins. Also rates the place on synthetic views.
struct SelfTest {
  SelfTest(Session& session, int32_t place, const std::vector<Frame>& photos, uint64_t seed);

  float quality = 0;           // the place's median score in careless views
  std::vector<int32_t> alike;  // the places that a photo was taken for
  std::vector<int32_t> twins;  // those of them that tied with the place on every photo
};

}  // namespace placeprint
