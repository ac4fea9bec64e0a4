#include "taught/taught.h"

#include <algorithm>

#include "enrol/calibration.h"
#include "taught/marks.h"

namespace placeprint {
namespace {

constexpr int kTrainedFrames = 16, kTaughtFrames = 48;  // that baselines are measured on
constexpr int kFrameKeypoints = 700;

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

// A model that ranks by its trees alone has no codebook. Its background serves as one.
References Taught::words() const {
  if (trained_.references.words > 0) return trained_.references.words_alone();
  const Tree& background = trained_.background;
  const int room = (kMaxReferences - trained_.references.count()) / kBlock;
  const int blocks = std::min(background.blocks, room) / kLeafBlocks * kLeafBlocks;
  return {{background.codes, static_cast<size_t>(blocks) * kBlockBytes}, {}, blocks * kBlock};
}

int Taught::trained_number(const std::string& name) const {
  const auto found = std::find(trained_.names.begin(), trained_.names.end(), name);
  return found != trained_.names.end() ? static_cast<int>(found - trained_.names.begin()) : -1;
}

const TaughtPlace* Taught::find(const std::string& name) const {
  const auto found = std::find_if(places.begin(), places.end(),
                                  [&](const TaughtPlace& place) { return place.name == name; });
  return found != places.end() ? &*found : nullptr;
}

void Taught::learn(const Lesson& lesson) {
  OfflineMatcher matcher{trained_, *available_kernels()[0], words()};
  const TaughtPlace* known = find(lesson.name);
  TaughtPlace& place = known != nullptr ? places[known - places.data()] : places.emplace_back();
  place.name = lesson.name;
  place.info = updated(place.info, lesson.info);
  const Json info = Json::parse(lesson.info);
  if (place.width_photo < 0 && width_in(info) > 0) place.width_photo = place.photos;
  if (info["spots"]) place.spots_photo = place.photos;
  for (const Span<uint8_t> photo : lesson.photos) {
    if (place.add(matcher, trained_number(place.name), decode_photo(photo)))
      meet_strangers(matcher, place);
    ++unsaved_photos;
  }
}

void Taught::close(const Lesson& lesson) {
  TaughtPlace& place = places[find(lesson.name) - places.data()];
  place.twins.insert(place.twins.end(), lesson.twins.begin(), lesson.twins.end());
  place.lessons.push_back(lesson.checksum);
}

void Taught::catch_up(const std::vector<Lesson>& lessons) {
  struct Listed {
    size_t first = 0;
    std::vector<uint32_t> checksums;
    size_t passed = 0;
  };
  std::map<std::string, Listed> listed;
  for (const Lesson& lesson : lessons)
    listed.try_emplace(lesson.name, Listed{listed.size(), {}})
        .first->second.checksums.push_back(lesson.checksum);

  for (size_t i = places.size(); i-- > 0;) {
    const std::vector<uint32_t>&learned = places[i].lessons,
          &filed = listed[places[i].name].checksums;
    if (!learned.empty() && learned.size() <= filed.size() &&
        std::equal(learned.begin(), learned.end(), filed.begin()))
      continue;
    unsaved_photos += places[i].photos;
    if (trained_number(places[i].name) < 0)
      for (TaughtPlace& other : places) other.gathered.erase(places[i].name);
    places.erase(places.begin() + static_cast<ptrdiff_t>(i));
  }
  for (const TaughtPlace& place : places) listed[place.name].passed = place.lessons.size();
  for (const Lesson& lesson : lessons)
    if (size_t& passed = listed[lesson.name].passed; passed > 0)
      --passed;
    else
      learn(lesson), close(lesson);
  std::sort(places.begin(), places.end(), [&](const TaughtPlace& a, const TaughtPlace& b) {
    return listed[a.name].first < listed[b.name].first;
  });
}

// Matches the place's newest view, which the matcher holds, to the places that are most like it.
void Taught::meet_strangers(OfflineMatcher& matcher, TaughtPlace& place) {
  const int16_t* as_frame = place.content->views.back().as_frame.data();
  const auto note = [](TaughtPlace& own, const std::string& stranger, float evidence) {
    float& most = own.gathered[stranger];
    most = std::max(most, evidence);
  };
  for (const OtherPlace& other : match_other_trained(matcher, trained_number(place.name)))
    note(place, trained_.names[other.number], other.score);

  const int words = matcher.words.words;
  std::vector<OtherPlace> others;
  for (const TaughtPlace& other : places) {
    double best = -1;
    for (const View& view : other.content->views)
      if (const Signatures upright{span_of(view.signatures), 1, words};
          &other != &place && !view.as_frame.empty())
        best =
            std::max(best, similarities(matcher.kernels, as_frame, upright, scales_of(upright))[0]);
    if (best >= 0)
      others.push_back({static_cast<int>(&other - places.data()), other.content->packed.stored(),
                        static_cast<float>(best)});
  }
  for (const OtherPlace& other : match_others(matcher, std::move(others))) {
    note(place, places[other.number].name, other.score);
    note(places[other.number], place.name, other.score);
  }
}

void Taught::extend(Model& model) {
  if (places.empty()) return;
  std::map<std::string, int> numbers;
  for (const std::string& name : trained_.names) numbers.emplace(name, numbers.size());
  for (const TaughtPlace& place : places) numbers.emplace(place.name, numbers.size());
  const int count = static_cast<int>(numbers.size());
  const auto arrays = std::make_shared<Arrays>();
  arrays_ = arrays;
  for (int place = 0; place < trained_.places(); ++place)
    arrays->library.push_back(trained_.library[place]);
  arrays->library.resize(count);
  arrays->strangers.assign(trained_.strangers.begin(), trained_.strangers.end());
  arrays->strangers.resize(count);
  model.names.resize(count);
  model.info.resize(count, "{}");
  Numbered numbered(count);
  for (const TaughtPlace& place : places) {
    const int number = numbers[place.name];
    const TaughtPlace::Content& content = *place.content;
    numbered[number] = &place;
    arrays->library[number] = content.packed.stored();
    model.names[number] = place.name;
    model.info[number] = updated(model.info[number], place.info);
    arrays->strangers[number] = harder(arrays->strangers[number], place.strangers());
    std::vector<PhotoMarks> marks(number < trained_.places() ? trained_.library[number].photo_count
                                                             : 0);
    for (size_t photo = 0; photo < marks.size(); ++photo)
      trained_.marks.get(number, static_cast<int>(photo), marks[photo]);
    model.marks.taught[number] = marks_of(place, std::move(marks));
    for (const std::string& name : place.twins)
      if (const auto twin = numbers.find(name); twin != numbers.end() && twin->second != number)
        model.twins.push_back(std::minmax(twin->second, number));
  }
  std::sort(model.twins.begin(), model.twins.end());
  model.twins.erase(std::unique(model.twins.begin(), model.twins.end()), model.twins.end());
  model.library.with_taught = span_of(arrays->library);
  model.set_strangers(span_of(arrays->strangers));
  // Screens as many places as two separate models would, so that taught places do not push trained
  // ones off the list, or the reverse.
  for (Rung& rung : model.settings.rungs)
    rung.screened += std::min({rung.screened, trained_.places(), count - trained_.places()});

  if (trained_.references.words == 0) {
    const References words = this->words();
    for (const Span<uint8_t> codes : {words.codes, trained_.references.codes})
      arrays->references.insert(arrays->references.end(), codes.begin(), codes.end());
    model.references = {span_of(arrays->references), trained_.references.edges, words.words};
  }
  list_signatures(numbered, model, *arrays);
  set_baselines(numbered, model, *arrays);
}

// Each place's taught signatures follow its trained ones. None is copied.
void Taught::list_signatures(const Numbered& numbered, Model& model, Arrays& arrays) const {
  const auto trained_start = [&](int place) {
    return trained_.place_signatures[std::min(place, trained_.places())];
  };
  const int words = model.references.words;
  model.signature_scales.clear();
  const auto add = [&](const int16_t* lanes, float baseline, double scale) {
    arrays.signatures.push_back(lanes), arrays.baselines.push_back(baseline);
    model.signature_scales.push_back(scale);
  };
  for (int number = 0; number < static_cast<int>(numbered.size()); ++number) {
    arrays.place_signatures.push_back(static_cast<int32_t>(arrays.baselines.size()));
    for (int i = trained_start(number); i < trained_start(number + 1); ++i)
      add(trained_.signatures[i], trained_.baselines[i], trained_.signature_scales[i]);
    if (numbered[number] == nullptr) continue;
    for (const View& view : numbered[number]->content->views)
      for (size_t at = 0; at < view.signatures.size(); at += kWordParts * words)
        add(&view.signatures[at], 0, scale_of(&view.signatures[at], words));
  }
  arrays.place_signatures.push_back(static_cast<int32_t>(arrays.baselines.size()));

  model.signatures = {
      {}, static_cast<int>(arrays.baselines.size()), words, arrays.signatures.data()};
  model.place_signatures = span_of(arrays.place_signatures);
  model.baselines = span_of(arrays.baselines);
  model.index_signatures(trained_.place_signatures);
}

// The frames are samples of the trained places, and the first photos of some taught views.
void Taught::set_baselines(const Numbered& numbered, const Model& model, Arrays& arrays) {
  const Kernels& kernels = *available_kernels()[0];
  if (!trained_frames_) {
    OfflineMatcher matcher{trained_, kernels, words()};
    std::vector<std::pair<int, Signature>> frames;
    for (int i = 0; i < trained_.places(); i += trained_.places() / kTrainedFrames + 1) {
      matcher.show(trained_.library[i], kFrameKeypoints);
      frames.emplace_back(i, matcher.sign(trained_.settings.assignments));
    }
    trained_frames_ = std::make_shared<const decltype(frames)>(std::move(frames));
  }
  std::vector<int16_t> lanes;
  std::vector<int32_t> shown;
  const auto add = [&](int place, const Signature& frame) {
    shown.push_back(place), lanes.insert(lanes.end(), frame.begin(), frame.end());
  };
  for (const auto& [place, frame] : *trained_frames_) add(place, frame);
  const int count = static_cast<int>(numbered.size());
  std::vector<std::pair<int, const Signature*>> taught;
  for (int number = 0; number < count; ++number)
    if (numbered[number] != nullptr)
      for (const View& view : numbered[number]->content->views)
        if (!view.as_frame.empty()) taught.emplace_back(number, &view.as_frame);
  for (size_t i = 0; i < taught.size(); i += taught.size() / kTaughtFrames + 1)
    add(taught[i].first, *taught[i].second);

  const SampleFrames frames{
      {span_of(lanes), static_cast<int>(shown.size()), model.signatures.words}, span_of(shown)};
  const Span<int32_t>& trained = trained_.place_signatures;
  for (int number = 0; number < count; ++number) {
    const int own = number < trained_.places() ? trained[number + 1] - trained[number] : 0;
    for (int i = arrays.place_signatures[number] + own; i < arrays.place_signatures[number + 1];
         ++i)
      arrays.baselines[i] = baseline_of(kernels, model.signatures[i], number, frames);
  }
}

}  // namespace placeprint
