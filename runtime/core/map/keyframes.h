// What a map holds, as a model in which each keyframe is a place. Unlike any other model, it grows
// while a session uses it, since making it anew would take longer with every keyframe.
//
// Records are its only way to change, whether they come from the file or from a frame.
#pragma once

#include <map>

#include "map/records.h"

namespace placeprint {

class Keyframes {
 public:
  // `stock` gives the settings, and must outlive this. The first record must be a vocabulary.
  Keyframes(const Model& stock, const Kernels& kernels);
  Keyframes(const Keyframes&) = delete;

  // Call `index` after one or more of these, before the model is searched.
  Fault apply(const Record& record);
  void index();
  // The fewest records that give the same again.
  std::vector<Record> records() const;
  // Of its keyframes' records.
  size_t bytes() const { return bytes_; }

  // A keyframe's place in the model changes with the file, and its number never does. A place is
  // empty from the time that its keyframe is dropped until the next is added.
  const Keyframe* at(int place) const { return keyframes_[place].get(); }
  // Each is -1 if there is none.
  int number_at(int place) const { return numbers_[place]; }
  int place_of(int number) const;
  const std::map<int32_t, int32_t>& places() const { return places_; }  // by number
  int next_number() const { return next_number_; }
  // Null, if it has no name.
  const Naming* name_at(int place) const;
  // The place that the map can best do without, or -1. Named ones and the newest are never it.
  int most_redundant();

  Model model;
  Mask mask;

 private:
  Fault add(const Record& record);
  Fault link(const Linking& linking);
  void drop(int place);
  void sign(int place);
  float redundancy(int place) const;

  const Kernels& kernels_;
  Record vocabulary_;
  std::vector<Record> unknown_;  // from a later release, and safe to keep
  std::map<int32_t, int32_t> places_;
  std::map<int32_t, Naming> names_;  // by place
  std::vector<int32_t> empty_;
  int next_number_ = 0;
  size_t bytes_ = 0;

  // For each place.
  std::vector<std::unique_ptr<Keyframe>> keyframes_;
  std::vector<int32_t> numbers_;
  std::vector<float> redundancies_;  // NaN until asked for
  std::vector<Stored> library_;
  std::vector<const int16_t*> signatures_;
  std::vector<int32_t> place_signatures_{0};
  std::vector<float> baselines_;
  std::vector<Strangers> strangers_;
  std::vector<int16_t> no_signature_;
  SignatureIndex* index_ = nullptr;  // the model's only one, once it has enough keyframes
};

}  // namespace placeprint
