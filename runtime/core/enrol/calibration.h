// Calibration: how a new place compares with the rest of its model, in training and in teaching.
//
// A place's strangers are pictures that do not show it: its mirror image, and photos of other
// places. They are measured on keypoints alone, since a file of taught places holds no pixels.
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
  float score;  // given as its signature's similarity to the shown photo, and returned as evidence
};
// Ranks, screens and matches places as a frame's deepest rung does. Returns the last few.
std::vector<OtherPlace> match_others(OfflineMatcher& matcher, std::vector<OtherPlace> others);
// That, for all of the matcher's model but place `own`.
std::vector<OtherPlace> match_other_trained(OfflineMatcher& matcher, int own);

// What the whole engine makes of up to three of a place's photos, with the place in and left out.
struct Trial {
  Trial(Session& session, int32_t place, const std::vector<Frame>& photos, uint64_t seed);

  float quality = 0;           // the place's median score in careless views
  std::vector<int32_t> alike;  // the places that a photo was taken for
  std::vector<int32_t> twins;  // those of them that no photo was told from
};

}  // namespace placeprint
