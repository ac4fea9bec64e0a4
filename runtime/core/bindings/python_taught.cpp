// Teaching and forgetting.
#include "bindings/python_model.h"
#include "taught/file.h"

namespace placeprint {
namespace {

// A model with taught places needs the trained one, and no other that it was made from.
OpenModel made_from(nb::handle earlier, pp_model* made) {
  const nb::object& trained = nb::cast<const OpenModel&>(earlier).trained;
  return OpenModel(made, trained.is_valid() ? trained : nb::borrow(earlier));
}

template <auto kCall>
OpenModel with_bytes(nb::handle earlier, const In<uint8_t>& data) {
  const pp_model* model = nb::cast<const OpenModel&>(earlier).model.get();
  const Span<uint8_t> bytes{data.data(), data.size()};
  pp_model* made;
  call_unlocked(
      [&](pp_error* error) { return kCall(model, bytes.data, bytes.size, &made, error); });
  return made_from(earlier, made);
}

nb::tuple teach(nb::handle earlier, const std::string& name, const std::optional<std::string>& info,
                const std::vector<std::pair<Pixels, std::pair<int, int>>>& photos,
                const std::vector<nb::bytes>& names) {
  if (name.find('\0') != name.npos) require(check_name(name));
  const pp_model* model = nb::cast<const OpenModel&>(earlier).model.get();
  std::vector<pp_frame> frames;
  std::vector<const pp_frame*> listed;
  for (const auto& [pixels, size] : photos) frames.push_back(public_frame(pixels, size));
  for (const pp_frame& frame : frames) listed.push_back(&frame);
  std::vector<const char*> named(photos.size());
  for (size_t i = 0; i < std::min(names.size(), named.size()); ++i) named[i] = names[i].c_str();
  const pp_lesson lesson{sizeof lesson,
                         name.c_str(),
                         info ? info->c_str() : nullptr,
                         listed.data(),
                         static_cast<int32_t>(listed.size()),
                         named.data()};
  pp_model* made;
  const pp_learned* found;
  call_unlocked([&](pp_error* error) { return pp_teach(model, &lesson, &made, &found, error); });
  return nb::make_tuple(made_from(earlier, made), found->place, found->quality, found->plain != 0,
                        std::vector<int32_t>(found->alike, found->alike + found->alike_count),
                        std::vector<int32_t>(found->twins, found->twins + found->twin_count),
                        found->offset, nb::bytes(found->bytes, found->byte_count),
                        nb::bytes(found->header, PP_TAUGHT_HEADER));
}

void save_cache(const OpenModel& own, nb::callable write) {
  struct Output {
    nb::callable write;
    std::optional<nb::python_error> raised;
  } output{write, {}};
  const pp_writer pass_on = [](void* context, const void* bytes, size_t size) {
    Output& out = *static_cast<Output*>(context);
    try {
      if (!out.raised) out.write(nb::bytes(bytes, size));
    } catch (nb::python_error& error) {
      out.raised.emplace(std::move(error));
    }
  };
  pp_error error;
  raise_unless_ok(pp_model_save_cache(own.model.get(), pass_on, &output, &error), error.message);
  if (output.raised) throw *output.raised;
}

// In place. The bytes stay as they are if they have nothing under the name.
nb::bytearray forget(const std::string& name, nb::bytearray data) {
  void* bytes = data.data();
  size_t size = data.size();
  call_unlocked([&](pp_error* error) {
    const pp_status status = pp_forget(bytes, &size, name.c_str(), error);
    return status == PP_BAD_ARGUMENT ? PP_OK : status;
  });
  data.resize(size);
  return data;
}

}  // namespace

void bind_teaching(nb::module_& m) {
  m.attr("TAUGHT_HEADER") = PP_TAUGHT_HEADER;
  m.attr("LESSON_SIDE") = pp_lesson_useful_side();
  m.attr("MAX_TAUGHT_PHOTOS") = kMaxTaughtPhotos;
  m.attr("MAX_TAUGHT_BYTES") = kMaxTaughtBytes;
  m.def("with_taught", with_bytes<pp_model_with_taught>);
  m.def("with_cache", with_bytes<pp_model_with_cache>);
  m.def("save_cache", save_cache);
  m.def("uncached_photos",
        [](const OpenModel& own) { return pp_model_uncached_photos(own.model.get()); });
  m.def("teach", teach, "model"_a, "name"_a, "info"_a.none(), "photos"_a, "names"_a);
  m.def("forget", forget);
  m.def("taught_photos", [](const OpenModel& own, int place) {
    return pp_place_taught_photos(own.model.get(), place);
  });
}

}  // namespace placeprint
