// A map's keyframes and its file, kept alike: what has yet to be saved, and loading what others
// have saved. The caller does the reading and the writing.
#pragma once

#include "map/keyframes.h"

namespace placeprint {

class Journal {
 public:
  Journal(const Model& stock, const Kernels& kernels);

  // Loading a whole file makes a new one.
  const std::shared_ptr<Keyframes>& keyframes() const { return keyframes_; }
  // Applies a sound record, and notes that it is unsaved.
  void change(const Record& record);

  // As `pp_map_load`, `pp_map_unsaved` and `pp_map_saved`.
  Fault load(size_t offset, Span<uint8_t> bytes, size_t& next);
  Fault unsaved(const pp_change*& change);
  void saved();
  // The keyframes from this number on are not in the file.
  int first_unsaved() const { return first_unsaved_; }

 private:
  Fault take(size_t offset, Span<uint8_t> bytes, size_t& next);
  Fault split(Span<uint8_t> bytes);
  Fault apply_loaded();

  const Model& stock_;
  const Kernels& kernels_;
  std::shared_ptr<Keyframes> keyframes_;
  Committed committed_;          // the file as it was last loaded or saved
  std::vector<Record> unsaved_;  // to add to its end
  bool rewrite_ = true;          // or else it must be written anew
  bool refused_ = false;         // it could not be loaded, and so must not be written to
  size_t waste_ = 0;             // its bytes that dropped keyframes and old masks take
  int first_unsaved_ = 0;

  // While a file is being loaded.
  Committed stated_, reached_;
  bool only_the_end_ = false;
  std::vector<Record> loaded_;
  Bytes partial_;

  // While a change is being saved.
  std::vector<Record> held_;
  std::vector<pp_piece> pieces_;
  std::optional<Committed> after_;
  std::array<uint8_t, PP_TAUGHT_HEADER> header_{};
  pp_change change_{};
};

}  // namespace placeprint
