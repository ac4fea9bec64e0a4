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
  // The signatures of its upright keypoints and of those at their own angles, laid out as in
  // `Signatures`. A trained photo has none here until a taught one is merged into it.
  std::vector<int16_t> signatures;
  Signature as_frame;  // its first photo's signature as a frame; empty for a trained photo
  float mirrored = 0;  // the view's evidence in that photo's mirror image
  // An earlier view that it overlaps, through which it gets spots and the plane.
  int32_t linked = -1;
  Warp to_linked{};
};

// Where a taught photo lies in its place.
struct Source {
  std::string name;     // empty, if its lesson did not record its size
  float width, height;  // in its own pixels
  int32_t view;         // or -1, if that has been dropped
  Warp from_file;       // from those pixels into the view
};

struct TaughtPlace {
  // What takes most of the memory. Copies of a place share it.
  struct Content {
    PackedPlace packed;           // with the keypoints of the trained place of the same name too
    std::vector<View> views;      // one for each of its photos
    std::vector<Source> sources;  // one for each photo that was taught
  };

  // `trained` is the model's place of the same name, or -1. Returns whether the photo starts a
  // view, and then leaves it in the matcher.
  bool add(OfflineMatcher& matcher, int trained, const TaughtPhoto& photo);
  Strangers strangers() const;

  std::string name, info;
  int32_t photos = 0;
  int32_t width_photo = -1, spots_photo = -1;  // the default photos for `width` and `spots`
  std::vector<uint32_t> lessons;               // the checksum of each that it has learned
  std::vector<std::string> twins;
  std::map<std::string, float> gathered;  // its highest evidence against each other place
  std::shared_ptr<const Content> content;
};

}  // namespace placeprint
