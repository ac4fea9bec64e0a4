// All that has been taught to a trained model, and the model that the two make together.
//
// Lessons are taken in their order, and each is measured against the earlier ones only. So one
// more lesson costs little, and gives the very model that loading the whole file would.
#pragma once

#include "taught/file.h"
#include "taught/place.h"

namespace placeprint {

class Taught {
 public:
  // `trained` must outlive this and every copy. Copies share all that is large.
  explicit Taught(const Model& trained);

  void learn(Span<Lesson> lessons);
  // Makes `model`, a copy of the trained one, see the taught places too. It has views of this.
  void extend(Model& model);

  const Model& trained() const { return trained_; }
  // By their number in the model: the trained place's of the same name, or one after those.
  const std::map<int, TaughtPlace>& places() const { return places_; }
  // -1 if there is none.
  int number_of(const std::string& name) const;

  Committed committed;

 private:
  struct Anchored {
    int place;
    std::shared_ptr<const Anchor> anchor;
  };
  // The arrays that take the place of the trained model's.
  struct Arrays {
    std::vector<Stored> library;
    std::vector<uint8_t> references;
    std::vector<int16_t> signatures;
    std::vector<int32_t> place_signatures;
    std::vector<float> baselines;
    std::vector<Strangers> strangers;
  };

  OfflineMatcher matcher() const;
  void meet_strangers(OfflineMatcher& matcher, size_t first_anchor);
  void list_signatures(Model& model, Arrays& arrays) const;
  void set_baselines(const Model& model, Arrays& arrays) const;

  const Model& trained_;
  std::map<int, TaughtPlace> places_;
  int count_;  // of all places
  std::vector<Anchored> anchors_;
  std::shared_ptr<const std::vector<std::pair<int, Signature>>> trained_frames_;
  std::shared_ptr<const Arrays> arrays_;
};

}  // namespace placeprint
