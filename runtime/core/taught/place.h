// One taught place under one model: its photos, gathered into views and packed for the engine.
//
// The packed form is all that is kept. A further photo unpacks it, joins it and packs it again.
#pragma once

#include <map>
#include <memory>

#include "enrol/offline_matcher.h"
#include "enrol/views.h"
#include "format/strangers.h"

namespace placeprint {

// Photos that show the same view, brought into the frame of the first.
struct View {
  // Of its upright keypoints and its turning ones, in the order of `Signatures`. A trained photo
  // that no taught one has joined has none.
  std::vector<int16_t> signatures;
  Signature as_frame;  // what its first photo gives as a frame, if that was taught
  float mirrored = 0;  // the evidence that the mirror image of that photo draws from it
};

struct TaughtPlace {
  // What takes most of the memory. Copies of a place share it.
  struct Content {
    PackedPlace packed;       // with the keypoints of the trained place of the same name too
    std::vector<View> views;  // one for each of its photos
    // The view of the photo that the place's width was given for, or -1, and the map into it from
    // the place's middle, in widths.
    int32_t measured = -1;
    Warp from_widths{};
  };

  // `trained` is the model's place of the same name, or -1. `edge_to_edge`: the photo shows the
  // place's whole width. Returns whether it starts a view, and then leaves it in the matcher.
  bool add(OfflineMatcher& matcher, int trained, const TaughtPhoto& photo, bool edge_to_edge);
  Strangers strangers() const;

  std::string name, info;
  int32_t photos = 0;
  std::vector<uint32_t> lessons;  // the checksum of each that it has learned
  std::vector<std::string> twins;
  std::map<std::string, float> gathered;  // the most evidence that each other place drew from it
  std::shared_ptr<const Content> content;
};

}  // namespace placeprint
