// A picture drawn from another through a homography, so that a place in it looks as in its photo.

// Outside the source, its edge is repeated. It has two or more pixels each way.
bool resample(Workspace& work, const Plane& source, const Warp& to_source, const FramePlan& plan,
              const Stop& stop) {
  const Plane picture = begin_picture(work, plan);
  const int stride = picture.stride;
  static constexpr float kLanes[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  const float* h = to_source.h;
  const Sampler sampler(source);
  for (int y = 0; y < plan.height; ++y) {
    if (y % 16 == 0 && stop.reached()) return false;
    const float v = static_cast<float>(y);
    for (int first = 0; first < stride; first += 16) {
      int32_t indexes[16], across[16], down[16];
      for (int i = 0; i < 16; i += 8) {
        const F32 u = load(kLanes) + f32(static_cast<float>(first + i));
        const F32 unit = f32(Sampler::kOne) / max(u * f32(h[6]) + f32(h[7] * v + h[8]), f32(0.01f));
        sampler.locate((u * f32(h[0]) + f32(h[1] * v + h[2])) * unit + f32(0.5f),
                       (u * f32(h[3]) + f32(h[4] * v + h[5])) * unit + f32(0.5f), indexes + i,
                       across + i, down + i);
      }
      for (int i = 0; i < 16; i += 8)
        store(picture.row(y) + first + i, sampler.read(indexes + i, across + i, down + i));
    }
  }
  work.picture = picture;
  return true;
}
