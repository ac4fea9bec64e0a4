#include "pointing/pose.h"

#include "engine/least_squares.h"

namespace placeprint {
namespace {

struct Vector {
  double x, y, z;

  Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator*(double by) const { return {x * by, y * by, z * by}; }
  Vector cross(const Vector& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
  double length() const { return std::sqrt(x * x + y * y + z * z); }
  Vector unit() const { return *this * (1 / length()); }
};

// Makes two axes of length 1 and at right angles, by turning both alike.
void square_up(Vector& across, Vector& down) {
  const Vector between = (across.unit() + down.unit()).unit(),
               apart = (across.unit() + down.unit() * -1).unit();
  across = (between + apart).unit(), down = (between + apart * -1).unit();
}

}  // namespace

Camera Camera::for_frame(int width, int height) const {
  const bool centred = centre_x == 0 && centre_y == 0;
  return {focal_x, focal_y > 0 ? focal_y : focal_x, centred ? (width - 1) / 2.0 : centre_x,
          centred ? (height - 1) / 2.0 : centre_y};
}

// The homography's columns give a start (Zhang 2000, section 3.1), and Gauss-Newton steps then
// lessen the error in the frame.
bool pose_from(const Warp& warp, Span<pp_point> points, const Camera& camera, pp_pose& pose) {
  const auto ray = [&](double x, double y, double depth) {
    return Vector{(x - camera.centre_x * depth) / camera.focal_x,
                  (y - camera.centre_y * depth) / camera.focal_y, depth};
  };
  const float* h = warp.h;
  Vector across = ray(h[0], h[3], h[6]), down = ray(h[1], h[4], h[7]);
  const pp_point first = points[0];
  const Vector anchor = (across * first.x + down * first.y + ray(h[2], h[5], h[8])) *
                        (2 / (across.length() + down.length()));
  square_up(across, down);
  Vector origin = anchor + across * -first.x + down * -first.y;

  for (int round = 0; round < 12; ++round) {
    LeastSquares equations{6};
    for (const pp_point& point : points) {
      const pp_point at = warp.apply(point.x, point.y);
      const Vector seen = ray(at.x, at.y, 1), arm = across * point.x + down * point.y,
                   own = arm + origin;
      const double near = 1 / own.z, u = own.x * near, v = own.y * near;
      for (const bool is_u : {true, false}) {
        const Vector move = is_u ? Vector{near, 0, -u * near} : Vector{0, near, -v * near},
                     turn = arm.cross(move);
        const Vector shift = move * anchor.z;
        equations.add({turn.x, turn.y, turn.z, shift.x, shift.y, shift.z, 0, 0},
                      is_u ? seen.x - u : seen.y - v);
      }
    }
    for (int i = 0; i < 6; ++i) equations.pull(i, 0, 1e-7);
    double p[8];
    if (!equations.solve(p)) return false;
    const Vector turn{p[0], p[1], p[2]};
    across = across + turn.cross(across), down = down + turn.cross(down);
    square_up(across, down);
    origin = origin + Vector{p[3], p[4], p[5]} * anchor.z;
  }
  const Vector into = across.cross(down);
  pose = {{across.x, down.x, into.x, across.y, down.y, into.y, across.z, down.z, into.z},
          {origin.x, origin.y, origin.z},
          origin.length()};
  return std::isfinite(pose.distance) && (across * first.x + down * first.y + origin).z > 0;
}

}  // namespace placeprint
