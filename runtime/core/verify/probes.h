// Probes check a pose where there are no matches.
//
// Stored keypoints are projected into the picture, and a descriptor is computed at each point, with
// no detector. Such a probe agrees if it is nearer to its stored keypoint than the other probes
// are. Since that is a rank, repeated patterns such as windows or words give little agreement by
// chance.
#pragma once

#include <vector>

#include "format/measurements.h"
#include "format/settings.h"
#include "kernels/kernels.h"

namespace placeprint {

class Prober {
 public:
  // Up to `count` probes of the fit that the workspace's kept matches gave. False if stopped.
  bool probe(const Kernels& kernels, const Workspace& work, const Projection& projection,
             const Stored& place, const Fit& fit, int count, const Stop& stop);
  // Fills in the measurements of the last probes.
  void measure(const Stored& place, Measurements& out) const;
  bool sees_print() const;

 private:
  struct Probe {
    float worth;  // 1 if no other probe is nearer its keypoint, and 0 on average by chance
    bool misses;  // other probes are nearer, or its distance is far above the best probes'
    bool printed, central;  // its keypoint lies on print; in the middle of the photo
    bool apart;             // no inlier lies near it
  };
  struct Visible {
    int keypoint, turn;
    Patch patch;
    bool apart = false;
  };
  bool list_visible(const Workspace& work, const Stored& place, const Fit& fit, const Stop& stop);
  void thin_out(size_t count);
  void shape(const Stored& place, const Fit& fit);
  void follow_depth(const Workspace& work, const Fit& fit);
  void rank(const Stored& place, const Fit& fit, int pitch);

  std::vector<Probe> probes_;
  size_t in_view_ = 0;  // stored keypoints
  std::vector<Visible> visible_;
  std::vector<uint8_t> codes_;
  std::vector<Query> queries_;
  std::vector<int16_t> distances_;
};

// A weight that falls from 1 to 0 with the distance between two points, in pixels.
inline float nearness(float across, float down) {
  constexpr float kReach = 50;
  const float root = 1 / (1 + (across * across + down * down) * (1 / (kReach * kReach)));
  return root * root;
}

// How far a point lies from a photo's middle: 0.5 at its edge.
float off_centre(const Stored& place, int photo, float x, float y);

}  // namespace placeprint
