#include "map/keyframes.h"

#include <algorithm>
#include <cmath>

namespace placeprint {
namespace {

constexpr int16_t kNoSize[] = {1, 1};
constexpr Stored kNothing{{nullptr, nullptr, 0}, nullptr, nullptr, kNoSize, nullptr};

}  // namespace

Keyframes::Keyframes(const Model& stock, const Kernels& kernels)
    : model(stock), kernels_(kernels) {}

int Keyframes::place_of(int number) const {
  const auto found = places_.find(number);
  return found != places_.end() ? found->second : -1;
}

const Naming* Keyframes::name_at(int place) const {
  const auto found = names_.find(place);
  return found != names_.end() ? &found->second : nullptr;
}

Fault Keyframes::apply(const Record& record) {
  const std::string_view tag = tag_of(record);
  const Fault missing = damaged("it speaks of a keyframe that there is not");
  if ((tag == Vocabulary::kTag) == (vocabulary_ != nullptr))
    return damaged("it does not start with its one vocabulary");
  if (tag == Vocabulary::kTag) {
    if (Fault fault = Vocabulary::read(vocabulary_ = record, model)) return fault;
    model.signatures.words = model.references.words;
    no_signature_.resize(kWordParts * model.signatures.words);
    return {};
  }
  if (tag == Keyframe::kTag) return add(record);
  if (tag == Masking::kTag) return Masking::read(record, mask);
  if (Linking linking; tag == Linking::kTag) {
    const Fault fault = linking.read(record);
    return fault ? fault : link(linking) ? missing : Fault{};
  }
  if (Naming naming; tag == Naming::kTag) {
    if (Fault fault = naming.read(record)) return fault;
    const int place = place_of(naming.keyframe);
    if (place < 0) return missing;
    names_.erase(place);
    if (!naming.name.empty()) names_.emplace(place, std::move(naming));
    return {};
  }
  if (Dropping dropping; tag == Dropping::kTag) {
    if (Fault fault = dropping.read(record)) return fault;
    if (place_of(dropping.keyframe) < 0) return missing;
    return drop(place_of(dropping.keyframe)), Fault{};
  }
  unknown_.push_back(record);
  return unknown(tag);
}

Fault Keyframes::add(const Record& record) {
  auto keyframe = std::make_unique<Keyframe>();
  if (Fault fault = keyframe->read(record, model)) return fault;
  if (keyframe->facts.number < next_number_) return damaged("its keyframes are out of order");
  if (empty_.empty()) {
    const size_t count = keyframes_.size() + 1;
    empty_.push_back(static_cast<int32_t>(count - 1));
    keyframes_.resize(count), numbers_.resize(count);
    redundancies_.resize(count), library_.resize(count);
    signatures_.resize(count), baselines_.resize(count), strangers_.resize(count);
    place_signatures_.push_back(static_cast<int32_t>(count));
    model.signature_scales.resize(count);
    model.library.with_taught = span_of(library_);
    model.signatures.count = static_cast<int>(count), model.signatures.rows = signatures_.data();
    model.place_signatures = span_of(place_signatures_), model.baselines = span_of(baselines_);
    model.strangers = span_of(strangers_);
  }
  const int place = empty_.back();
  empty_.pop_back();
  const int number = numbers_[place] = keyframe->facts.number;
  places_[number] = place, next_number_ = number + 1;
  bytes_ += record->size();
  library_[place] = keyframe->stored, signatures_[place] = keyframe->signature;
  strangers_[place] = keyframe->facts.strangers, redundancies_[place] = NAN;
  keyframes_[place] = std::move(keyframe);
  sign(place);
  // Their median hardly moves with one more among many, and takes a while to find.
  if (next_number_ % (model.places() / 64 + 1) == 0) model.set_strangers(span_of(strangers_));
  return {};
}

// Takes in a place's new signature. An index that has no room for it is given up.
void Keyframes::sign(int place) {
  const Signatures& all = model.signatures;
  const double scale = model.signature_scales[place] = scale_of(all[place], all.words);
  if (index_ != nullptr && static_cast<size_t>(place) < index_->pitch)
    return index_->set(place, all[place], all.words, {place, scale});
  model.indexes.clear(), index_ = nullptr;
}

void Keyframes::index() {
  if (index_ == nullptr) index_ = model.index_signatures({}, model.signatures.count / 16);
}

Fault Keyframes::link(const Linking& linking) {
  const int place = place_of(linking.keyframe);
  for (const Links::Kind kind : {Links::kPath, Links::kOverlap})
    for (const int number : linking.others[kind]) {
      const int other = place_of(number);
      if (place < 0 || other < 0) return damaged({});
      model.links.add(kind, place, other);
      redundancies_[place] = redundancies_[other] = NAN;
    }
  return {};
}

// The paths through it stay whole.
void Keyframes::drop(int place) {
  for (const Links::Kind kind : {Links::kPath, Links::kOverlap})
    for (const int other : model.links.of(kind, place)) redundancies_[other] = NAN;
  const std::vector<int32_t> beside = model.links.around(place, 1);
  model.links.remove(place);
  for (size_t i = 2; i < beside.size(); ++i)
    model.links.add(Links::kPath, beside[i - 1], beside[i]);
  places_.erase(number_at(place)), names_.erase(place), empty_.push_back(place);
  bytes_ -= at(place)->record->size();
  keyframes_[place].reset(), numbers_[place] = -1;
  library_[place] = kNothing, signatures_[place] = no_signature_.data(), strangers_[place] = {};
  sign(place);
}

// How like it the two likeliest of the keyframes that overlap it are. One may lie to either side.
float Keyframes::redundancy(int place) const {
  const Signatures& all = model.signatures;
  double first = 0, second = 0;
  for (const int other : model.links.of(Links::kOverlap, place)) {
    const double similarity = kernels_.compare(all[place], all[other], all.words) * kFullWord *
                              model.signature_scales[place] * model.signature_scales[other];
    second = std::max(second, std::min(first, similarity)), first = std::max(first, similarity);
  }
  return at(place)->stored.keypoints() > 0 ? static_cast<float>(first + second) : INFINITY;
}

int Keyframes::most_redundant() {
  int best = -1;
  for (const auto& [number, place] : places_) {
    if (number == next_number_ - 1 || name_at(place) != nullptr) continue;
    if (std::isnan(redundancies_[place])) redundancies_[place] = redundancy(place);
    if (best < 0 || redundancies_[place] > redundancies_[best]) best = place;
  }
  return best;
}

std::vector<Record> Keyframes::records() const {
  std::vector<Record> all{vocabulary_};
  if (!mask.covered.empty()) all.push_back(Masking::record_of(mask));
  for (const auto& [number, place] : places_) {
    Linking earlier{number};
    for (const Links::Kind kind : {Links::kPath, Links::kOverlap})
      for (const int other : model.links.of(kind, place))
        if (number_at(other) < number) earlier.others[kind].push_back(number_at(other));
    all.push_back(at(place)->record), all.push_back(earlier.record());
    if (const Naming* naming = name_at(place)) all.push_back(naming->record());
  }
  all.insert(all.end(), unknown_.begin(), unknown_.end());
  return all;
}

}  // namespace placeprint
