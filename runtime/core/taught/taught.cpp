#include "taught/taught.h"

#include <algorithm>

#include "shortlist/shortlist.h"

namespace placeprint {
namespace {

constexpr size_t kStrangers = 4;  // of each kind, trained and taught, that a new view is shown
constexpr int kTrainedFrames = 16, kTaughtFrames = 48;  // that baselines are measured on
constexpr int kFrameKeypoints = 700;

// The best entry of each of the likeliest places but `own`.
template <typename PlaceOf>
std::vector<int> likeliest(const std::vector<double>& similarity, int own, PlaceOf place_of) {
  std::vector<std::pair<double, int>> order;
  for (size_t i = 0; i < similarity.size(); ++i) order.emplace_back(-similarity[i], i);
  std::sort(order.begin(), order.end());
  std::vector<int> entries, places{own};
  for (size_t i = 0; i < order.size() && entries.size() < kStrangers; ++i)
    if (const int place = place_of(order[i].second);
        std::find(places.begin(), places.end(), place) == places.end())
      places.push_back(place), entries.push_back(order[i].second);
  return entries;
}

// In metres, or 0 if the info gives none.
float width_in(const std::string& info) {
  const double metres = Json::parse(info)["width"].number();
  return metres >= 1e-4 && metres <= 1e5 ? static_cast<float>(metres) : 0;
}

// Two JSON objects as one. A key of the later replaces the earlier's.
std::string updated(const std::string& earlier, const std::string& later) {
  if (later.empty()) return earlier;
  const Json added = Json::parse(later);
  std::string text;
  for (const Json table : {Json::parse(earlier), added})
    for (Json::Iterator at = table.begin(); at != table.end(); ++at) {
      const Json key = *at, value = *++at;
      if (table.raw().data() == added.raw().data() || !added[key.string()])
        text.append(text.empty() ? "" : ",").append(key.raw()).append(":").append(value.raw());
    }
  return "{" + text + "}";
}

}  // namespace

Taught::Taught(const Model& trained) : trained_(trained), count_(trained.places()) {}

// A model that ranks by its trees alone has no codebook. Its background serves as one.
OfflineMatcher Taught::matcher() const {
  const Tree& background = trained_.background;
  const int room = (kMaxReferences - trained_.references.count()) / kBlock;
  const int blocks = std::min(background.blocks, room) / kLeafBlocks * kLeafBlocks;
  const References spare{
      {background.codes, static_cast<size_t>(blocks) * kBlockBytes}, {}, blocks * kBlock};
  return {trained_, *available_kernels()[0],
          trained_.references.words > 0 ? trained_.references.words_alone() : spare};
}

int Taught::number_of(const std::string& name) const {
  for (const auto& [number, place] : places_)
    if (place.name == name) return number;
  const auto found = std::find(trained_.names.begin(), trained_.names.end(), name);
  return found != trained_.names.end() ? static_cast<int>(found - trained_.names.begin()) : -1;
}

void Taught::learn(Span<Lesson> lessons) {
  OfflineMatcher matcher = this->matcher();
  if (!trained_frames_) {
    std::vector<std::pair<int, Signature>> frames;
    for (int i = 0; i < trained_.places(); i += trained_.places() / kTrainedFrames + 1) {
      matcher.show(trained_.library[i], kFrameKeypoints);
      frames.emplace_back(i, matcher.sign(trained_.settings.assignments));
    }
    trained_frames_ = std::make_shared<const decltype(frames)>(std::move(frames));
  }

  const size_t first_anchor = anchors_.size();
  for (const Lesson& lesson : lessons) {
    const int known = number_of(lesson.name), number = known >= 0 ? known : count_++;
    TaughtPlace& place =
        places_.try_emplace(number, number < trained_.places() ? number : -1).first->second;
    place.name = lesson.name;
    place.info = updated(place.info, lesson.info);
    place.twins.insert(place.twins.end(), lesson.twins.begin(), lesson.twins.end());
    // A width is that of the first photo that it comes with.
    for (const Span<uint8_t> photo : lesson.photos)
      if (const std::shared_ptr<const Anchor> anchor =
              place.add(matcher, decode_photo(photo), !place.measured && width_in(lesson.info) > 0))
        anchors_.push_back({number, anchor});
  }
  meet_strangers(matcher, first_anchor);
  for (auto& [_, place] : places_) place.finish(matcher);
}

// Matches each new view to the places that are most like it, to see what strangers gather.
void Taught::meet_strangers(OfflineMatcher& matcher, size_t first_anchor) {
  if (first_anchor == anchors_.size()) return;
  std::vector<int16_t> rows;
  for (const Anchored& one : anchors_)
    rows.insert(rows.end(), one.anchor->as_frame.begin(), one.anchor->as_frame.end());
  const std::vector<int16_t> lanes = signatures_by_part(span_of(rows), matcher.words.words);
  const Signatures anchors{span_of(lanes), static_cast<int>(anchors_.size()), matcher.words.words};
  const std::vector<double> scales = scales_of(anchors);
  const auto note = [&](int place, int stranger, float evidence) {
    float& most = places_.at(place).gathered[stranger];
    most = std::max(most, evidence);
  };
  const auto owner = [&](int signature) {
    const Span<int32_t>& starts = trained_.place_signatures;
    return static_cast<int>(std::upper_bound(starts.begin(), starts.end(), signature) -
                            starts.begin() - 1);
  };

  for (size_t i = first_anchor; i < anchors_.size(); ++i) {
    const int place = anchors_[i].place;
    const Anchor& anchor = *anchors_[i].anchor;
    matcher.show(anchor.keypoints, kStrangerKeypoints, anchor.size);
    std::vector<double> similarity = similarities(matcher.kernels, anchor.as_frame.data(),
                                                  trained_.signatures, trained_.signature_scales);
    for (size_t n = 0; n < similarity.size(); ++n) similarity[n] -= trained_.baselines[n];
    for (const int signature : likeliest(similarity, place, owner))
      note(place, owner(signature), matcher.match(trained_.library[owner(signature)]).evidence);

    similarity = similarities(matcher.kernels, anchor.as_frame.data(), anchors, scales);
    similarity.resize(i);
    for (const int n : likeliest(similarity, place, [&](int n) { return anchors_[n].place; })) {
      const float evidence = matcher.match(anchors_[n].anchor->packed.stored()).evidence;
      note(place, anchors_[n].place, evidence);
      note(anchors_[n].place, place, evidence);
    }
  }
}

void Taught::extend(Model& model) {
  if (places_.empty()) return;
  const auto arrays = std::make_shared<Arrays>();
  arrays_ = arrays;
  for (int place = 0; place < trained_.places(); ++place)
    arrays->library.push_back(trained_.library[place]);
  arrays->library.resize(count_);
  arrays->strangers.assign(trained_.strangers.begin(), trained_.strangers.end());
  arrays->strangers.resize(count_);
  model.names.resize(count_);
  model.info.resize(count_, "{}");
  for (const auto& [number, place] : places_) {
    arrays->library[number] = place.packed->stored();
    model.names[number] = place.name;
    model.info[number] = updated(model.info[number], place.info);
    arrays->strangers[number] = harder(arrays->strangers[number], place.strangers());
    if (const float width = width_in(place.info); width > 0 && place.measured)
      model.taught_planes[{number, place.measured->photo}] =
          place.measured->from_widths * Warp::plain(1 / width, 0, 1 / width, 0);
    for (const std::string& name : place.twins)
      if (const int twin = number_of(name); twin >= 0 && twin != number)
        model.twins.push_back(std::minmax(twin, number));
  }
  std::sort(model.twins.begin(), model.twins.end());
  model.twins.erase(std::unique(model.twins.begin(), model.twins.end()), model.twins.end());
  model.library.with_taught = span_of(arrays->library);
  model.set_strangers(span_of(arrays->strangers));
  // As many places are screened as in two models, so that neither kind costs the other its chance.
  for (Rung& rung : model.settings.rungs)
    rung.screened += std::min({rung.screened, trained_.places(), count_ - trained_.places()});

  if (trained_.references.words == 0) {
    const References words = matcher().words;
    for (const Span<uint8_t> codes : {words.codes, trained_.references.codes})
      arrays->references.insert(arrays->references.end(), codes.begin(), codes.end());
    model.references = {span_of(arrays->references), trained_.references.edges, words.words};
  }
  list_signatures(model, *arrays);
  set_baselines(model, *arrays);
}

// Each place's taught signatures follow its trained ones.
void Taught::list_signatures(Model& model, Arrays& arrays) const {
  const auto trained_start = [&](int place) {
    return trained_.place_signatures[std::min(place, trained_.places())];
  };
  const int words = model.references.words;
  std::vector<int16_t>& lanes = arrays.signatures;
  for (int number = 0; number < count_; ++number) {
    const int first = trained_start(number), end = trained_start(number + 1);
    arrays.place_signatures.push_back(static_cast<int32_t>(arrays.baselines.size()));
    arrays.baselines.insert(arrays.baselines.end(), trained_.baselines.data + first,
                            trained_.baselines.data + end);
    lanes.insert(lanes.end(), trained_.signatures[first], trained_.signatures[end]);
    if (const auto place = places_.find(number); place != places_.end())
      for (const std::shared_ptr<const View>& view : place->second.views)
        for (const Signature& signature : view->signatures) {
          const std::vector<int16_t> own = signatures_by_part(span_of(signature), words);
          lanes.insert(lanes.end(), own.begin(), own.end());
          arrays.baselines.push_back(0);
        }
  }
  arrays.place_signatures.push_back(static_cast<int32_t>(arrays.baselines.size()));

  model.set_signatures({span_of(lanes), static_cast<int>(arrays.baselines.size()), words});
  model.place_signatures = span_of(arrays.place_signatures);
  model.baselines = span_of(arrays.baselines);
}

// A taught signature's mean similarity to frames of other places. Some resemble every frame.
void Taught::set_baselines(const Model& model, Arrays& arrays) const {
  std::vector<int> counts(arrays.baselines.size());
  const auto measure = [&](int shown, const Signature& frame) {
    const std::vector<double> similarity = similarities(*available_kernels()[0], frame.data(),
                                                        model.signatures, model.signature_scales);
    for (const auto& [number, _] : places_) {
      const Span<int32_t>& trained = trained_.place_signatures;
      const int own = number < trained_.places() ? trained[number + 1] - trained[number] : 0;
      for (int i = arrays.place_signatures[number] + own;
           number != shown && i < arrays.place_signatures[number + 1]; ++i)
        arrays.baselines[i] += (static_cast<float>(similarity[i]) - arrays.baselines[i]) /
                               static_cast<float>(++counts[i]);
    }
  };
  for (const auto& [place, frame] : *trained_frames_) measure(place, frame);
  for (size_t i = 0; i < anchors_.size(); i += anchors_.size() / kTaughtFrames + 1)
    measure(anchors_[i].place, anchors_[i].anchor->as_frame);
}

}  // namespace placeprint
