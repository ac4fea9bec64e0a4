#include "locate/pose.h"

#include <optional>

#include "base/least_squares.h"

namespace placeprint {
namespace {

// A pose is given only if its rotation's standard deviation is below this, in radians: 1.5°.
constexpr double kSureTurn = 0.026;
// The share of the squared residual that is taken as the points' variance. A homography has two
// more degrees of freedom than a pose, hence a half. For a well-supported one, the residual mostly
// comes from a slightly wrong focal length.
constexpr double kMisfitShare = 1.0 / 2, kFirmMisfitShare = 1.0 / 8;
// Two poses are alike if their normals lie within 5°.
constexpr double kAlikeCosine = 0.996;
// The other pose must fit so much worse: by this factor, and by this much in squared errors.
constexpr double kWorseFactor = 2, kWorseBy = 16;

struct Vector {
  double x, y, z;

  Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator*(double by) const { return {x * by, y * by, z * by}; }
  Vector cross(const Vector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  double dot(const Vector& b) const { return x * b.x + y * b.y + z * b.z; }
  double length() const { return std::sqrt(dot(*this)); }
  Vector unit() const { return *this * (1 / length()); }
};

// Makes two axes of length 1 and at right angles, by turning both alike.
void square_up(Vector& across, Vector& down) {
  const Vector between = (across.unit() + down.unit()).unit(),
               apart = (across.unit() + down.unit() * -1).unit();
  across = (between + apart).unit(), down = (between + apart * -1).unit();
}

// The place's axes and its origin, before the camera.
struct Placing {
  Vector across, down, origin;
  double misfit = 0, turn_variance = 0;  // in squared pixels; for points with an error of one pixel

  Vector at(pp_point point) const { return across * point.x + down * point.y + origin; }
  Vector normal() const { return across.cross(down); }
};

// Gauss-Newton steps that lessen the error in the frame. `ray_to` gives where a point is seen.
template <typename RayTo>
std::optional<Placing> settled(Placing own, Span<pp_point> points, double focal, RayTo ray_to) {
  constexpr int kRounds = 12;
  const double depth = own.at(points[0]).z;
  for (int round = 0;; ++round) {
    LeastSquares equations{6};
    own.misfit = 0;
    for (const pp_point& point : points) {
      const Vector seen = ray_to(point), at = own.at(point), arm = at + own.origin * -1;
      const double near = 1 / at.z, u = at.x * near, v = at.y * near;
      for (const bool is_u : {true, false}) {
        const Vector move = (is_u ? Vector{1, 0, -u} : Vector{0, 1, -v}) * (focal * near),
                     turn = arm.cross(move), shift = move * depth;
        const double off = focal * (is_u ? seen.x - u : seen.y - v);
        equations.add({turn.x, turn.y, turn.z, shift.x, shift.y, shift.z, 0, 0}, off);
        own.misfit += off * off;
      }
    }
    for (int i = 0; i < 6; ++i) equations.pull(i, 0, 1e-2);
    if (round == kRounds) {
      for (int axis = 0; axis < 3; ++axis) own.turn_variance += equations.variance(axis);
      return own.misfit < INFINITY && own.at(points[0]).z > 0 ? std::optional(own) : std::nullopt;
    }
    double p[8];
    if (!equations.solve(p)) return std::nullopt;
    const Vector turn{p[0], p[1], p[2]};
    own.across = own.across + turn.cross(own.across), own.down = own.down + turn.cross(own.down);
    square_up(own.across, own.down);
    own.origin = own.origin + Vector{p[3], p[4], p[5]} * depth;
  }
}

// The pose that is tilted the opposite way about a point. From afar, the two look much the same.
Placing tilted_back(const Placing& own, pp_point about) {
  const Vector anchor = own.at(about), sight = anchor.unit();
  const auto mirrored = [&](const Vector& axis) { return axis + sight * (-2 * axis.dot(sight)); };
  const Vector across = mirrored(own.across), down = mirrored(own.down);
  return {across, down, anchor + across * -about.x + down * -about.y};
}

}  // namespace

Camera Camera::for_frame(int width, int height) const {
  const bool centred = centre_x == 0 && centre_y == 0;
  return {focal_x, focal_y > 0 ? focal_y : focal_x, centred ? (width - 1) / 2.0 : centre_x,
          centred ? (height - 1) / 2.0 : centre_y};
}

// The homography's columns give a start (Zhang 2000, section 3.1). A flat target has a second pose
// that fits nearly as well (Schweighofer and Pinz 2006), so both are tried.
bool pose_from(const Warp& warp, Span<pp_point> points, double error, bool firm,
               const Camera& camera, pp_pose& pose) {
  const auto ray = [&](double x, double y, double depth) {
    return Vector{(x - camera.centre_x * depth) / camera.focal_x,
                  (y - camera.centre_y * depth) / camera.focal_y, depth};
  };
  const auto ray_to = [&](pp_point point) {
    const pp_point at = warp.apply(point.x, point.y);
    return ray(at.x, at.y, 1);
  };
  const float* h = warp.h;
  Vector across = ray(h[0], h[3], h[6]), down = ray(h[1], h[4], h[7]);
  const pp_point middle = points[points.size / 2];
  const Vector anchor = (across * middle.x + down * middle.y + ray(h[2], h[5], h[8])) *
                        (2 / (across.length() + down.length()));
  square_up(across, down);
  const double focal = std::sqrt(camera.focal_x * camera.focal_y);
  std::optional<Placing> best = settled(
      {across, down, anchor + across * -middle.x + down * -middle.y}, points, focal, ray_to);
  if (!best) return false;
  std::optional<Placing> other = settled(tilted_back(*best, middle), points, focal, ray_to);
  if (other && other->misfit < best->misfit) std::swap(best, other);

  const double variance = error * error;
  const bool rivalled = other && other->normal().dot(best->normal()) < kAlikeCosine &&
                        other->misfit < kWorseFactor * best->misfit + kWorseBy * variance;
  // The part of the homography that no pose explains is an estimate of its error.
  const double shown = std::max(variance, (firm ? kFirmMisfitShare : kMisfitShare) * best->misfit);
  if (rivalled || !(best->turn_variance * shown < kSureTurn * kSureTurn)) return false;
  const Vector x = best->across, y = best->down, z = best->normal(), origin = best->origin;
  pose = {{x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z},
          {origin.x, origin.y, origin.z},
          origin.length()};
  return true;
}

}  // namespace placeprint
