// The steps from a photo to a stored place, for the trainer.
#include "bindings/python_model.h"
#include "budget/plan.h"
#include "data/traits.h"
#include "enrol/calibration.h"
#include "enrol/synthetic.h"
#include "format/network.h"
#include "taught/file.h"

namespace placeprint {
namespace {

using Size = std::array<int16_t, 2>;
using Homography = In<double, nb::shape<3, 3>>;
template <typename T>
using Column = In<T, nb::shape<-1>>;
// A KeypointSet as Python has it: poses, descriptors, sightings, and which lie on print.
template <typename Value>
constexpr int kLengthOf = std::is_signed_v<Value> ? kDimensions : kSiftSize;
template <typename Value>
using View = std::tuple<Keypoints, In<Value, nb::shape<-1, kLengthOf<Value>>>, Column<int32_t>,
                        Column<bool>>;

template <typename Value>
KeypointSet set_of(const View<Value>& view) {
  const auto& [poses, descriptors, sightings, printed] = view;
  const Span<Keypoint> at = checked(poses);
  if (descriptors.shape(0) != at.size || sightings.size() != at.size || printed.size() != at.size)
    require("a view's arrays differ in length");
  KeypointSet set{
      kLengthOf<Value>, {}, {descriptors.data(), descriptors.data() + descriptors.size()}};
  if (std::is_signed_v<Value>)
    for (uint8_t& value : set.descriptors) value ^= 128;
  for (size_t i = 0; i < at.size; ++i)
    set.points.push_back({at[i], std::max(sightings.data()[i], 1),
                          static_cast<uint8_t>(printed.data()[i] * Traits::kPrinted)});
  return set;
}

nb::tuple view_of(const KeypointSet& set) {
  Out<float> poses = allocate<float>({set.size(), 4});
  Out<int32_t> sightings = allocate<int32_t>({set.size()});
  Out<bool> printed = allocate<bool>({set.size()});
  for (size_t i = 0; i < set.size(); ++i) {
    std::memcpy(poses.data() + 4 * i, &set.points[i].at, sizeof(Keypoint));
    sightings.data()[i] = set.points[i].sightings, printed.data()[i] = set.points[i].traits != 0;
  }
  const nb::object descriptors =
      set.length == kSiftSize
          ? nb::cast(copy_of<uint8_t>(set.descriptors.data(), {set.size(), kSiftSize}))
          : nb::cast(copy_of<int8_t>(set.values().data(), {set.size(), kDimensions}));
  return nb::make_tuple(poses, descriptors, sightings, printed);
}

template <typename T>
Out<T> column_of(const std::vector<T>& values) {
  return copy_of<T>(values.data(), {values.size()});
}

Warp warp_of(const Homography& move) {
  Warp warp;
  for (int i = 0; i < 9; ++i) warp.h[i] = static_cast<float>(move.data()[i]);
  return warp;
}

FramePlan plan_for(const Frame& frame, Size size) {
  const FramePlan plan{size[0], size[1], kMaxRows};
  require(check(frame, {2 * plan.width, 2 * plan.height, 1}));
  return plan;
}

nb::tuple describe_views(const Pixels& pixels, Size size, int count, uint64_t seed) {
  const Frame frame = frame_of(pixels);
  const FramePlan plan = plan_for(frame, size);
  Workspace work;
  const PhotoViews found = (Unlocked(), PhotoViews(*available_kernels()[0], work, frame, plan,
                                                   count, seed, kExtractor, true));
  nb::list upright, turning;
  for (const KeypointSet& set : found.views[kUpright]) upright.append(view_of(set));
  for (const KeypointSet& set : found.views[kOwnAngles]) turning.append(view_of(set));
  return nb::make_tuple(upright, turning, view_of(found.details), column_of(found.edge_map));
}

nb::tuple careless_view(const Pixels& pixels, Size size, uint64_t seed) {
  const Frame frame = frame_of(pixels);
  ViewMaker maker(*available_kernels()[0], frame, plan_for(frame, size), seed);
  const Frame view = (Unlocked(), maker.careless_view());
  return nb::make_tuple(copy_of<uint8_t>(view.pixels, {static_cast<size_t>(view.height),
                                                       static_cast<size_t>(view.width)}),
                        copy_of<double>(maker.to_photo.inverse().h, {3, 3}));
}

nb::tuple merge_photos(
    const std::vector<std::pair<std::vector<View<int8_t>>, Homography>>& photos) {
  KeypointSet all{kDimensions, {}, {}};
  for (const auto& [views, move] : photos) {
    std::vector<KeypointSet> sets;
    for (const View<int8_t>& view : views) sets.push_back(set_of<int8_t>(view));
    Unlocked unlocked;
    all.merge_photo(merged_views(sets), warp_of(move));
  }
  std::vector<float> importance;
  for (const Sighted& point : all.points) importance.push_back(point.importance());
  return nb::make_tuple(view_of(all), column_of(importance));
}

// `traits` may be empty. The first `upright` keypoints make one kd-tree, and the rest another.
nb::tuple pack_place(const Projected& values, const Keypoints& poses, const Column<uint8_t>& photos,
                     const Column<uint8_t>& traits, size_t upright) {
  const Span<Keypoint> at = checked(poses);
  const bool rated = traits.size() > 0;
  if (values.shape(0) != at.size || photos.size() != at.size || upright > at.size ||
      (rated && traits.size() != at.size))
    require("a place's arrays differ in length");
  PackedPlace place;
  for (const bool turning : {false, true}) {
    Unlocked unlocked;
    const size_t first = turning ? upright : 0, end = turning ? at.size : upright;
    std::vector<PackedPlace::Row> rows;
    for (size_t i = first; i < end; ++i)
      rows.push_back(
          {Pose::of(at[i]).bits, photos.data()[i], rated ? traits.data()[i] : uint8_t{0}, 0});
    place.add_tree(values.data() + first * kDimensions, std::move(rows), turning);
  }
  const size_t blocks = place.poses.size() / kBlock;
  if (!rated) place.traits.clear();
  return nb::make_tuple(copy_of<uint8_t>(place.codes.data(), {blocks, kBlockBytes}),
                        copy_of<int8_t>(place.splits.data(), {blocks, 2}), column_of(place.poses),
                        column_of(place.photos), column_of(place.traits), place.turning_blocks);
}

std::pair<float, std::vector<std::pair<int, float>>> meet_strangers(const OpenModel& open,
                                                                    int place,
                                                                    const View<uint8_t>& view,
                                                                    Size size) {
  const Model& model = *open.model;
  if (place < 0 || place >= model.places()) require("there is no such place");
  const KeypointSet sampled = set_of<uint8_t>(view);
  Unlocked unlocked;
  OfflineMatcher matcher{model, *available_kernels()[0], model.references.words_alone()};
  const float mirrored = mirror_evidence(matcher, sampled, size.data(), model.library[place]);
  show_as_stranger(matcher, sampled.projected(matcher.kernels, model.projection), size.data());
  std::vector<std::pair<int, float>> others;
  for (const OtherPlace& other : match_other_trained(matcher, place))
    others.emplace_back(other.number, other.score);
  return {mirrored, others};
}

using SignatureRows = In<int16_t, nb::shape<-1, -1, kWordParts>>;

Out<float> baselines(const SignatureRows& stored, const Column<int32_t>& places,
                     const SignatureRows& shown, const Column<int32_t>& shown_places) {
  const int words = static_cast<int>(stored.shape(1));
  if (places.size() != stored.shape(0) || shown_places.size() != shown.shape(0))
    require("each signature needs one place");
  std::vector<int16_t> own(kWordParts * words);
  const std::vector<int16_t> lanes = signatures_by_part({shown.data(), shown.size()}, words);
  const Signatures signatures{span_of(lanes), static_cast<int>(shown.shape(0)), words};
  require(check(signatures));
  const SampleFrames frames{signatures, {shown_places.data(), shown_places.size()}};
  Out<float> found = allocate<float>({places.size()});
  Unlocked unlocked;
  for (size_t i = 0; i < places.size(); ++i) {
    order_by_part(stored.data() + i * own.size(), words, own.data());
    found.data()[i] = baseline_of(*available_kernels()[0], own.data(), places.data()[i], frames);
  }
  return found;
}

// Each photo has its cells only if this network made them.
nb::list read_lessons(const In<uint8_t>& data, const nb::bytes& onnx) {
  Network network;
  require(read_network({static_cast<const uint8_t*>(onnx.data()), onnx.size()}, network));
  TaughtFile file;
  const Fault fault = file.open({data.data(), data.size()});
  raise_unless_ok(fault.status, fault.cause.c_str());
  nb::list lessons;
  for (const Lesson& lesson : file.lessons) {
    nb::list photos;
    for (const Span<uint8_t> encoded : lesson.photos) {
      const TaughtPhoto photo = decode_photo(encoded);
      const Span<uint16_t> cells = photo.cells_for(network);
      photos.append(nb::make_tuple(std::pair(photo.size[0], photo.size[1]),
                                   view_of(photo.keypoints[kUpright]),
                                   view_of(photo.keypoints[kOwnAngles]), column_of(photo.edge_map),
                                   copy_of<uint16_t>(cells.data, {cells.size})));
    }
    lessons.append(nb::make_tuple(lesson.name, lesson.info, lesson.twins, lesson.quality, photos));
  }
  return lessons;
}

}  // namespace

void bind_enrolment(nb::module_& m) {
  m.attr("TRAINING_VIEWS") = kTrainingViews;
  m.def("camera_move", [](std::pair<int, int> size, double zoom, double yaw, double pitch,
                          double roll, std::pair<double, double> shift) {
    return copy_of<double>(
        camera_move(size.first, size.second, {zoom, yaw, pitch, roll, shift.first, shift.second}).h,
        {3, 3});
  });
  m.def("map_poses", [](const Keypoints& poses, const Homography& move) {
    std::vector<Keypoint> moved;
    for (const Keypoint& at : checked(poses)) moved.push_back(carried(at, warp_of(move)));
    return copy_of<float>(reinterpret_cast<const float*>(moved.data()), {moved.size(), 4});
  });
  m.def("describe_views", describe_views);
  m.def("careless_view", careless_view);
  m.def("merge_photos", merge_photos);
  m.def("pack_place", pack_place);
  m.def("meet_strangers", meet_strangers);
  m.def("baselines", baselines);
  m.def("read_lessons", read_lessons);
}

}  // namespace placeprint
