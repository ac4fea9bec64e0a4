// One taught place under one model: its photos, gathered into views and packed for the engine.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "enrol/offline_matcher.h"
#include "enrol/views.h"

namespace placeprint {

constexpr size_t kStrangerKeypoints = 1200;  // as many as the deepest rung describes

// The first photo of a view. It never changes, so whatever was measured on it stays true.
struct Anchor {
  int16_t size[2];
  KeypointSet keypoints;
  std::vector<uint16_t> edge_map;
  PackedPlace packed;
  Signature as_frame;
  float mirrored;  // the evidence that its mirror image draws from it
};

// Photos that show the same view, brought into the frame of one. Geometry only holds within one
// photo, so three like photos, kept apart, would each win a third of a frame's matches.
struct View {
  std::shared_ptr<const Anchor> anchor;  // or null, if the frame is that of a trained photo
  int trained_photo = 0;
  KeypointSet keypoints, turning;  // the second at their own angles, if the model looks for those
  bool rated = false;
  std::vector<Signature> signatures;  // none until it is finished
};

// Copies share their views until one of them changes.
class TaughtPlace {
 public:
  // Where the photo that the place's width was given for lies.
  struct Measured {
    size_t view;
    Warp from_widths;  // from the place's middle to the view's pixels
    int photo = -1;    // of the view among the packed ones, if it is there
  };

  // `trained` is the model's place of the same name, or -1.
  explicit TaughtPlace(int trained) : trained_(trained) {}

  // Returns the anchor, if the photo starts a view. `edge_to_edge`: it shows the whole width.
  std::shared_ptr<const Anchor> add(OfflineMatcher& matcher, const TaughtPhoto& photo,
                                    bool edge_to_edge);
  // Brings `packed`, and the views' signatures, up to date.
  void finish(OfflineMatcher& matcher);

  Strangers strangers() const;

  std::string name, info;
  int photos = 0;
  std::vector<std::string> twins;
  std::map<int, float> gathered;  // the most evidence that each other place drew from it
  std::vector<std::shared_ptr<const View>> views;
  std::shared_ptr<const PackedPlace> packed;  // with the trained keypoints too
  std::optional<Measured> measured;

 private:
  struct Alignment {
    size_t view;  // which may be one past the last, for a trained photo that has none yet
    int trained_photo;
    Warp to_view;
  };
  std::optional<Alignment> align(OfflineMatcher& matcher, const int16_t* size) const;

  int trained_;
};

}  // namespace placeprint
