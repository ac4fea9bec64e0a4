#include "taught/place.h"

#include <algorithm>
#include <cmath>

#include "enrol/alignment.h"
#include "enrol/calibration.h"

namespace placeprint {
namespace {

constexpr size_t kKeypoints = 1600, kTurning = 320;  // of a place with one view
constexpr size_t kAligning = 800, kFrameKeypoints = 600;
constexpr float kLinkEvidence = 24;  // similar façades seldom reach this by chance
constexpr int kMaxPhotos = 256;      // a photo's number within its place is one byte

bool looks_at_own_angles(const Model& model) {
  const std::vector<Rung>& rungs = model.settings.rungs;
  return model.upright() && std::any_of(rungs.begin(), rungs.end(), [](const Rung& rung) {
           return !rung.aspects.empty() && rung.aspects[0].angle == Aspect::kOwnAngle;
         });
}

void merge_into(KeypointSet& view, const KeypointSet& photo, const Warp& to_view, size_t most) {
  view.merge_photo(photo, to_view);
  view = view.best(most);
}

// A photo without a name is called by its number.
Source source_of(const TaughtPhoto& photo, int number, int view, const Warp& to_view) {
  const auto& [width, height, name] = photo.original;
  if (width == 0)
    return {"", static_cast<float>(photo.size[0]), static_cast<float>(photo.size[1]), view,
            to_view};
  return {name.empty() ? "#" + std::to_string(number) : name, static_cast<float>(width),
          static_cast<float>(height), view,
          to_view * Warp::resizing(width, height, photo.size[0], photo.size[1])};
}

// The signatures of a view's two sets.
std::vector<int16_t> signatures_of(OfflineMatcher& matcher, const KeypointSet& upright,
                                   const KeypointSet& turning) {
  std::vector<int16_t> rows;
  for (const KeypointSet* set : {&upright, &turning})
    if (set == &upright || set->size() > 0) {
      const Signature own = matcher.sign(*set);
      rows.insert(rows.end(), own.begin(), own.end());
    }
  return rows;
}

// A place's content, taken apart so that a photo can be added.
struct Unpacked {
  struct Photo {
    const int16_t* size;
    Span<uint16_t> edge_map, cells;
  };
  Unpacked(const TaughtPlace::Content* content, const Stored* trained);
  void append(const Photo& photo);
  void drop(int view);
  PackedPlace packed() const;

  const Stored* trained;
  std::vector<Photo> photos;
  std::vector<View> views;
  std::vector<KeypointSet> upright, turning;
};

Unpacked::Unpacked(const TaughtPlace::Content* content, const Stored* trained) : trained(trained) {
  if (content == nullptr && trained == nullptr) return;
  const Stored stored = content != nullptr ? content->packed.stored() : *trained;
  for (int photo = 0; photo < stored.photo_count; ++photo)
    append({stored.photo_sizes + 2 * photo, stored.edge_map(photo), stored.cells(photo)});
  if (content == nullptr) return;
  views = content->views;
  upright = content->packed.unpacked(false), turning = content->packed.unpacked(true);
}

void Unpacked::append(const Photo& photo) {
  photos.push_back(photo), views.emplace_back();
  for (auto* sets : {&upright, &turning}) sets->push_back({kDimensions, {}, {}});
}

void Unpacked::drop(int view) {
  photos.erase(photos.begin() + view), views.erase(views.begin() + view);
  for (auto* sets : {&upright, &turning}) sets->erase(sets->begin() + view);
}

// Views overlap, so a place's keypoints grow only with the root of their number.
PackedPlace Unpacked::packed() const {
  const auto taught = std::count_if(views.begin(), views.end(),
                                    [](const View& view) { return !view.signatures.empty(); });
  const double share = 1 / std::sqrt(static_cast<double>(std::max<ptrdiff_t>(taught, 1)));
  PackedPlace place;
  for (const Photo& photo : photos) place.add_photo(photo.size, photo.edge_map, photo.cells);
  for (const bool turns : {false, true}) {
    std::vector<KeypointSet> kept;
    for (const KeypointSet& set : turns ? turning : upright)
      kept.push_back(set.best(static_cast<size_t>(share * (turns ? kTurning : kKeypoints))));
    place.add_tree(kept, turns, trained);
  }
  return place;
}

}  // namespace

bool TaughtPlace::add(OfflineMatcher& matcher, int trained, const TaughtPhoto& photo) {
  const Model& model = matcher.model;
  const auto projected = [&](const KeypointSet& set) {
    return set.projected(matcher.kernels, model.projection);
  };
  const KeypointSet& sampled = photo.main_keypoints(model.extractor);
  KeypointSet upright = projected(sampled);
  KeypointSet turning =
      projected(looks_at_own_angles(model) ? photo.keypoints[kOwnAngles] : KeypointSet{});
  const Stored own = trained >= 0 ? model.library[trained] : Stored{};
  Unpacked all(content.get(), trained >= 0 ? &own : nullptr);
  const auto next = std::make_shared<Content>();
  if (content) next->sources = content->sources;

  const Stored known = content ? content->packed.stored() : own;
  matcher.show(upright, kAligning, photo.size);
  const Fit fit = all.photos.empty() ? Fit{} : matcher.match(known);
  const std::optional<Warp> joins = same_view(matcher.work, known, fit);
  const bool starts = !joins;
  const Warp to_view = joins.value_or(Warp::plain(1, 0, 1, 0));
  int view = starts ? static_cast<int>(all.views.size()) : fit.photo;
  if (starts) {
    all.append({photo.size, span_of(photo.edge_map), photo.cells_for(model.network)});
    all.upright[view] = upright, all.turning[view] = turning;
    if (fit.evidence >= kLinkEvidence)
      all.views[view].linked = fit.photo, all.views[view].to_linked = fit.warp.inverse();
  } else {
    merge_into(all.upright[view], upright, to_view, 3 * kKeypoints / 2);
    merge_into(all.turning[view], turning, to_view, 3 * kTurning / 2);
  }
  const int16_t* size = all.photos[view].size;
  const PackedPlace alone = matcher.rate(all.upright[view], size);
  matcher.rate(all.turning[view], size);
  all.views[view].signatures = signatures_of(matcher, all.upright[view], all.turning[view]);
  if (starts) {
    all.views[view].mirrored = mirror_evidence(matcher, sampled, size, alone.stored());
    matcher.show(upright, kFrameKeypoints, size);
    all.views[view].as_frame = matcher.sign(model.settings.assignments);
    show_as_stranger(matcher, upright, size);
  }
  next->sources.push_back(source_of(photo, photos + 1, view, to_view));

  // If there are too many views, the oldest taught one goes.
  const int oldest = trained >= 0 ? own.photo_count : 0;
  const bool full = static_cast<int>(all.views.size()) > kMaxPhotos;
  if (full) {
    all.drop(oldest);
    const auto renumber = [&](int32_t& own) { own = own == oldest ? -1 : own - (own > oldest); };
    for (View& other : all.views) renumber(other.linked);
    for (Source& source : next->sources) renumber(source.view);
  }
  next->packed = all.packed(), next->views = std::move(all.views);
  content = next, ++photos;
  return starts && !(full && view == oldest);
}

Strangers TaughtPlace::strangers() const {
  float mirrored = 0, count = 0;
  for (const View& view : content->views)
    if (!view.as_frame.empty()) mirrored += view.mirrored, ++count;
  std::vector<float> others;
  for (const auto& [_, evidence] : gathered) others.push_back(evidence);
  return strangers_of(count > 0 ? mirrored / count : NAN, others);
}

}  // namespace placeprint
