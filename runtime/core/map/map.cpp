#include "map/map.h"

#include <algorithm>
#include <utility>

#include "map/keyframe.h"

namespace placeprint {
namespace {

constexpr double kSecondsBetweenAdds = 1;   // which are given no time
constexpr double kMostJitter = 0.25;        // seconds by which a time may go back within one walk
constexpr size_t kMostOverlaps = 48;        // that a keyframe takes over from one that it loops to
constexpr int kKeyframesBetweenMasks = 16;  // a mask changes a little with every view

}  // namespace

Map::Map(const Model& stock, const pp_hooks& hooks, const Kernels& kernels)
    : journal(stock, kernels), stock_(stock), hooks_(hooks), kernels_(kernels), overlay_(kernels) {
  search_.emplace(journal.keyframes(), hooks_, kernels_);
}

Fault Map::load(size_t offset, Span<uint8_t> bytes, size_t& next) {
  const int lost = journal.first_unsaved();
  const Fault fault = journal.load(offset, bytes, next);
  if (search_->keyframes == journal.keyframes()) return fault;
  search_.emplace(journal.keyframes(), hooks_, kernels_);
  trail_.cut(lost);
  if (last_ >= lost) last_ = -1;
  if (overlay_.mask.covered.empty()) overlay_.mask = keyframes().mask;
  return fault;
}

int Map::number_of(const Found& found) const {
  return found ? keyframes().number_at(found.candidate->place) : -1;
}

void Map::hide_overlay(Request& request) {
  request.frame = overlay_.hide(request.frame, stock_.settings.side);
}

const pp_map_sighting& Map::see(Request request, double seconds, bool may_add) {
  const auto clock = [&] { return hooks_.clock != nullptr ? hooks_.clock(hooks_.context) : 0; };
  const double start = clock();
  const bool first = seconds < seconds_ - kMostJitter;
  if (!first) seconds = std::max(seconds, seconds_);
  const Moment now{seconds, first ? 0 : seconds - seconds_};
  if (first) search_->start_walk(), trail_.clear(), overlay_.start_over(), stored_ = {}, last_ = -1;
  seconds_ = seconds, just_seen_ = true;
  overlay_.learn(request.frame);
  hide_overlay(request);

  search_->route.wait_until(seconds);
  request.expected = search_->route.expected();
  request.budget_ms = std::max(request.budget_ms - (clock() - start), 0.0);
  search_->look(request, Search::Depth::kWalk, trail_);
  const Found loop = search_->weigh(request.min_confidence, now);
  tell(loop, request);
  if (!search_->described()) return sighting_;

  const Trail::Seen seen = trail_.follow(search_->matcher, keyframes(), now.gap, loop.evidence());
  const int looped = number_of(loop);
  if (may_add && moved_on(seen, loop)) {
    if (!search_->whole()) {
      request.budget_ms = INFINITY, request.expected = {};
      search_->look(request, Search::Depth::kFirstRung, trail_);
    }
    sighting_.keyframe = store(request, seen, looped);
  } else if (looped >= 0) {
    if (may_add && std::count(seen.in_view.begin(), seen.in_view.end(), last_) > 0)
      close_loop(last_, looped);
    last_ = looped;
  }
  return sighting_;
}

const pp_map_sighting& Map::query(Request request, int before) {
  hide_overlay(request);
  search_->look(request, Search::Depth::kLadder, {}, before);
  const double least = request.min_confidence;
  return tell(search_->leader(least).from(least), request);
}

int Map::add(Request request) {
  overlay_.learn(request.frame);
  hide_overlay(request);
  request.budget_ms = INFINITY;
  search_->look(request, Search::Depth::kFirstRung, trail_);
  const double least = stock_.settings.min_confidence;
  const Found loop = search_->leader(least).from(least);
  const Trail::Seen seen = trail_.follow(search_->matcher, keyframes(),
                                         just_seen_ ? 0 : kSecondsBetweenAdds, loop.evidence());
  return store(request, seen, number_of(loop));
}

// A camera that stands before something bare matches it poorly, and yet has not moved.
bool Map::moved_on(const Trail::Seen& seen, const Found& loop) {
  if (seen.covered || Thumbnail(search_->session().level_pass().work).sameness(stored_) == 1)
    return false;
  return !loop || !Overlap(search_->matcher, keyframes().at(loop.candidate->place)->stored).same;
}

int Map::store(const Request& request, const Trail::Seen& seen, int looped) {
  Keyframes& all = keyframes();
  const Session& session = search_->session();
  std::vector<float> gathered;
  for (const Candidate& one : session.candidates())
    if (!trail_.holds(all.number_at(one.place)) &&
        (looped < 0 || !all.model.links.same_scene(one.place, all.place_of(looped))))
      gathered.push_back(one.evidence);
  const int number = all.next_number();
  journal.change(make_keyframe(search_->matcher, session.level_pass(),
                               {number, {request.full_width, request.full_height}, {}, {}},
                               std::move(gathered)));
  Linking links{number};
  links.others[Links::kOverlap] = seen.in_view;
  if (all.place_of(last_) >= 0) links.others[Links::kPath] = {last_};
  journal.change(links.record());
  if (looped >= 0) close_loop(number, looped);
  if (const Mask& mask = overlay_.mask;
      !(mask == all.mask) &&
      (mask.covered.empty() || all.mask.covered.empty() || number % kKeyframesBetweenMasks == 0))
    journal.change(Masking::record_of(mask));

  while (all.places().size() > static_cast<size_t>(limit))
    if (const int place = all.most_redundant(); place >= 0)
      journal.change(Dropping{all.number_at(place)}.record());
    else
      break;
  stored_ = search_->described() ? Thumbnail(session.level_pass().work) : Thumbnail();
  trail_.add(last_ = number), just_seen_ = false;
  return number;
}

// Joins the two paths. The keyframe also overlaps what the other does.
void Map::close_loop(int number, int looped) {
  const Keyframes& all = keyframes();
  Linking links{number, {{looped}, {looped}}};
  for (const int other : all.model.links.of(Links::kOverlap, all.place_of(looped)))
    if (links.others[Links::kOverlap].size() < kMostOverlaps)
      links.others[Links::kOverlap].push_back(all.number_at(other));
  journal.change(links.record());
}

// What was painted over holds no real things, so its matches are left out.
const pp_loop& Map::pair_up(const Found& loop, const Request& request) {
  const Keyframe::Facts& facts = keyframes().at(loop.candidate->place)->facts;
  const Warp to_full =
      Warp::resizing(facts.size[0], facts.size[1], facts.full_size[0], facts.full_size[1]);
  const Verifier& verifier = search_->session().verifier();
  const Run& inliers = loop.candidate->inliers;
  points_.clear(), keyframe_points_.clear();
  for (size_t n = inliers.first; n < inliers.first + inliers.count; ++n) {
    const pp_point at = verifier.inliers[n];
    if (overlay_.hid(at.x / request.full_width, at.y / request.full_height)) continue;
    points_.push_back(at);
    keyframe_points_.push_back(to_full.apply(verifier.origins[n].x(), verifier.origins[n].y()));
  }
  return loop_ = {sizeof loop_,
                  facts.number,
                  loop.probability,
                  points_.data(),
                  keyframe_points_.data(),
                  static_cast<int32_t>(points_.size())};
}

const pp_map_sighting& Map::tell(const Found& loop, const Request& request) {
  const Naming* named = search_->name(request.min_confidence, loop);
  return sighting_ = {sizeof sighting_, -1, loop ? &pair_up(loop, request) : nullptr,
                      named != nullptr ? named->keyframe : -1};
}

}  // namespace placeprint
