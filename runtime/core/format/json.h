// A JSON reader that works in place. The engine links no library, so that it builds for any device.
#pragma once

#include <string>
#include <string_view>

namespace placeprint {

// One well-formed value, or an empty one. Reading it as the wrong type gives an empty result.
class Json {
 public:
  Json() = default;
  static Json parse(std::string_view text);

  explicit operator bool() const { return !text_.empty(); }
  bool is_object() const { return starts_with('{'); }
  bool is_array() const { return starts_with('['); }
  bool is_string() const { return starts_with('"'); }
  bool is_true() const { return starts_with('t'); }
  std::string_view raw() const { return text_; }

  // NaN if it is no number.
  double number() const;
  // As UTF-8.
  std::string string() const;
  Json operator[](std::string_view key) const;

  // The items of an array, or the keys and values of an object in turn.
  class Iterator {
   public:
    explicit Iterator(std::string_view rest);
    Json operator*() const { return Json(rest_.substr(0, length_)); }
    Iterator& operator++() { return *this = Iterator(rest_.substr(length_)); }
    bool operator!=(const Iterator& other) const { return length_ != other.length_; }

   private:
    std::string_view rest_;
    size_t length_;
  };
  Iterator begin() const { return Iterator(is_array() || is_object() ? text_.substr(1) : ""); }
  Iterator end() const { return Iterator(""); }

  template <typename Visit>
  void each_member(Visit visit) const {
    for (Iterator at = begin(); is_object() && at != end(); ++at) {
      const std::string key = (*at).string();
      visit(key, *++at);
    }
  }

 private:
  explicit Json(std::string_view text) : text_(text) {}
  bool starts_with(char first) const { return !text_.empty() && text_[0] == first; }

  std::string_view text_;
};

}  // namespace placeprint
