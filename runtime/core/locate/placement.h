// Where one of a place's stored photos lies in a frame.
#pragma once

#include "decide/decision.h"
#include "format/model.h"

namespace placeprint {

struct Box {
  float left, top, right, bottom;

  float width() const { return right - left; }
  float height() const { return bottom - top; }
  // Clockwise from the top left.
  pp_point corner(int i) const { return {i == 1 || i == 2 ? right : left, i < 2 ? top : bottom}; }
  pp_point at(float across, float down) const {
    return {left + across * width(), top + down * height()};
  }
  bool holds(pp_point p) const {
    return p.x >= left && p.x <= right && p.y >= top && p.y <= bottom;
  }
  Box grown(float by) const { return {left - by, top - by, right + by, bottom + by}; }
  Box within(const Box& other) const;
  // The outer edge of a picture.
  static Box of(int width, int height) {
    return {-0.5f, -0.5f, static_cast<float>(width) - 0.5f, static_cast<float>(height) - 0.5f};
  }
};

// A map of this firmness is right to a fraction of a pixel all over the photo.
constexpr float kFirmMap = 400;

struct Placement {
  Placement(const Model& model, const Candidate& candidate);

  // Replaces the map, and returns true, unless no camera would see the photo that way.
  bool move_to(const Warp& other);
  // The corners of a box of the photo, in the frame. What lies near or behind the camera is cut
  // off.
  void outline(Box box, pp_point* corners) const;
  // The bounding box of the photo in a picture, clipped to that. It is empty if they do not
  // overlap.
  Box reach(const Warp& frame_to_picture, const Box& picture) const;

  int place, photo;
  float score;
  double confidence;
  bool mirrored, printed;
  bool exact = false;  // the photo's blobs lie where the map puts them
  float firmness = 0;  // the summed weight of all the blobs that it has been fitted to
  Box pinned{};        // the part of the photo that those blobs cover
  Box edge;            // of the stored photo
  pp_point seen;       // a point of it that is in view, where the map's depth is 1
  Warp warp;           // from the stored photo to the frame
};

}  // namespace placeprint
