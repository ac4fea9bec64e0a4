// All that has been taught to a trained model, and the model that the two make together.
//
// Lessons are learned in order, and each is calibrated against the earlier ones only. So one more
// lesson costs little, and gives the same model as loading the whole file would.
#pragma once

#include <functional>

#include "taught/file.h"
#include "taught/place.h"

namespace placeprint {

class Taught {
 public:
  // `trained` must outlive this and every copy. Copies share all that is large.
  explicit Taught(const Model& trained) : trained_(trained) {}

  // A lesson's twins are found by trying the model that has learned it, so they follow in `close`.
  void learn(const Lesson& lesson);
  void close(const Lesson& lesson);
  // Brings the places up to date with a file's lessons: drops each place whose lessons have gone
  // from the file, and then learns the new lessons. The remaining places are not calibrated again.
  void catch_up(const std::vector<Lesson>& lessons);
  // Makes `model`, a copy of the trained one, see the taught places too. It has views of this.
  void extend(Model& model);

  const Model& trained() const { return trained_; }
  // Null, if nothing was taught under the name.
  const TaughtPlace* find(const std::string& name) const;
  // Of the trained place of that name, or -1.
  int trained_number(const std::string& name) const;
  // The codebook of the taught places' signatures.
  References words() const;

  std::vector<TaughtPlace> places;  // in the order of their first lessons
  Committed committed;
  int unsaved_photos = 0;  // that were learned or dropped since the cache was read

 private:
  // The arrays that take the place of the trained model's.
  struct Arrays {
    std::vector<Stored> library;
    std::vector<uint8_t> references;
    std::vector<const int16_t*> signatures;
    std::vector<int32_t> place_signatures;
    std::vector<float> baselines;
    std::vector<Strangers> strangers;
  };
  using Numbered = std::vector<const TaughtPlace*>;  // by number in the model; null if untaught

  void meet_strangers(OfflineMatcher& matcher, TaughtPlace& place);
  void list_signatures(const Numbered& numbered, Model& model, Arrays& arrays) const;
  void set_baselines(const Numbered& numbered, const Model& model, Arrays& arrays);

  const Model& trained_;
  std::shared_ptr<const std::vector<std::pair<int, Signature>>> trained_frames_;
  std::shared_ptr<const Arrays> arrays_;
};

// A file that holds the places as one model has learned them, so that loading need not learn them
// again. It can always be made anew from the lessons, so no later release has to read it.
void save_cache(const Taught& taught, const std::function<void(Span<uint8_t>)>& write);
// False, leaving `taught` as it is, if the bytes are damaged, or are for another model or cache
// version.
bool load_cache(Span<uint8_t> bytes, Taught& taught);

}  // namespace placeprint
