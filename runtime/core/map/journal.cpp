#include "map/journal.h"

#include <algorithm>

namespace placeprint {
namespace {

// The file is written anew once it would hold a byte of waste for so many of its keyframes'.
constexpr size_t kKeptForWasted = 4;

// The bytes that applying a record makes needless.
size_t apply_to(Keyframes& keyframes, const Record& record, Fault& fault) {
  const size_t before = keyframes.bytes(), mask = keyframes.mask.covered.size();
  fault = keyframes.apply(record);
  return tag_of(record) == Masking::kTag ? mask : before - std::min(before, keyframes.bytes());
}

}  // namespace

Journal::Journal(const Model& stock, const Kernels& kernels)
    : stock_(stock), kernels_(kernels), keyframes_(std::make_shared<Keyframes>(stock, kernels)) {
  change(Vocabulary::record_of(stock));
}

void Journal::change(const Record& record) {
  Fault none;
  waste_ += apply_to(*keyframes_, record, none);
  keyframes_->index();
  after_.reset(), held_.clear();
  rewrite_ |= waste_ * kKeptForWasted > keyframes_->bytes();
  if (rewrite_)
    unsaved_.clear();
  else
    unsaved_.push_back(record);
}

Fault Journal::unsaved(const pp_change*& change) {
  change = nullptr;
  if (refused_) return bad_argument("its file could not be loaded, and must not be written to");
  if (!rewrite_ && unsaved_.empty()) return {};
  held_ = rewrite_ ? keyframes_->records() : unsaved_;
  const Committed before = rewrite_ ? Committed{} : committed_;
  Committed after = before;
  pieces_.clear();
  for (const Record& record : held_)
    after = after.with(span_of(*record)), pieces_.push_back({record->data(), record->size()});
  if (after.size > kMaxTaughtBytes) return bad_argument("it would fill over 1 GiB");
  after_ = after, header_ = after.header(kMapFile);
  change = &(change_ = {sizeof change_, before.size, pieces_.data(),
                        static_cast<int32_t>(pieces_.size()), header_.data()});
  return {};
}

void Journal::saved() {
  if (!after_) return;
  committed_ = *after_, first_unsaved_ = keyframes_->next_number();
  if (std::exchange(rewrite_, false)) waste_ = 0;
  after_.reset(), unsaved_.clear(), held_ = {};
}

Fault Journal::load(size_t offset, Span<uint8_t> bytes, size_t& next) {
  next = 0;
  if (offset != 0 && (offset != reached_.size || reached_.size >= stated_.size))
    return bad_argument("the offset is not the one that was asked for");
  Fault fault = take(offset, bytes, next);
  refused_ = fault || next != 0;
  if (next == 0) loaded_ = {}, partial_ = {}, stated_ = {};
  if (fault.status == PP_DAMAGED) fault.cause = "is damaged (" + fault.cause + ")";
  return fault;
}

// A file that has only grown is read from where it ended before. Its checksum tells whether it has.
Fault Journal::take(size_t offset, Span<uint8_t> bytes, size_t& next) {
  if (offset == 0) {
    if (Fault fault = stated_.read(bytes, kMapFile)) return fault;
    only_the_end_ = !rewrite_ && unsaved_.empty() && stated_.size > committed_.size;
    reached_ = only_the_end_ ? committed_ : Committed{};
    loaded_.clear(), partial_.clear(), after_.reset();
  } else if (bytes.size == 0) {
    return damaged("it is cut short");
  }
  const size_t end = std::min(bytes.size, stated_.size - offset), first = reached_.size - offset;
  Fault fault;
  if (first < end) {
    const Span<uint8_t> fresh{bytes.data + first, end - first};
    fault = split(fresh), reached_ = reached_.with(fresh);
  }
  if (!fault && reached_.size < stated_.size) return next = reached_.size, Fault{};
  if (!fault && reached_.checksum != stated_.checksum)
    fault = damaged("its content does not match its checksum");
  if (!fault) return partial_.empty() ? apply_loaded() : damaged("a part runs past its end");
  if (!std::exchange(only_the_end_, false)) return fault;
  reached_ = {}, loaded_.clear(), partial_.clear();
  return next = reached_.size, Fault{};
}

Fault Journal::split(Span<uint8_t> bytes) {
  constexpr size_t kMostReserved = 1 << 20;  // a length has not been vouched for yet
  for (const uint8_t* at = bytes.begin(); at < bytes.end();) {
    const auto fill_to = [&](size_t size) {
      const size_t count =
          std::min<size_t>(size - std::min(size, partial_.size()), bytes.end() - at);
      partial_.insert(partial_.end(), at, at + count), at += count;
      return partial_.size() >= size;
    };
    if (!fill_to(kChunkStart)) break;
    const uint64_t size = kChunkStart + read(&partial_[4], 4);
    if (size > stated_.size) return damaged("a part runs past its end");
    partial_.reserve(std::min(static_cast<size_t>(size), kMostReserved));
    if (fill_to(static_cast<size_t>(size)))
      loaded_.push_back(std::make_shared<const Bytes>(std::exchange(partial_, {})));
  }
  return {};
}

Fault Journal::apply_loaded() {
  const auto target = only_the_end_ ? keyframes_ : std::make_shared<Keyframes>(stock_, kernels_);
  size_t waste = only_the_end_ ? waste_ : 0;
  Fault fault = unless(only_the_end_ || !loaded_.empty() ? nullptr : "it has no vocabulary");
  for (size_t i = 0; i < loaded_.size() && !fault; ++i)
    waste += apply_to(*target, std::exchange(loaded_[i], nullptr), fault);
  target->index();
  // After a fault, the keyframes may be neither as the file was nor as it is.
  rewrite_ = bool(fault);
  if (fault) return fault;
  keyframes_ = target, committed_ = stated_, waste_ = waste;
  unsaved_.clear(), first_unsaved_ = target->next_number();
  return {};
}

}  // namespace placeprint
