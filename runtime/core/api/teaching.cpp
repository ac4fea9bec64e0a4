// placeprint.h's calls for teaching: each checks its arguments, and hands on.
#include "api/api.h"
#include "enrol/calibration.h"
#include "format/checksums.h"
#include "taught/taught.h"

using namespace placeprint;

// What a model holds beyond the trained one.
struct placeprint::Teaching {
  Taught taught;
  // If `pp_teach` made it: what that handed to the caller.
  Bytes lesson{};
  std::array<uint8_t, PP_TAUGHT_HEADER> header{};
  std::optional<SelfTest> test{};
  pp_learned learned{};
};

namespace {

Taught taught_to(const pp_model& model) {
  return model.teaching ? model.teaching->taught : Taught(model);
}

std::unique_ptr<pp_model> model_with(Taught taught) {
  auto model = std::make_unique<pp_model>(static_cast<const pp_model&>(taught.trained()));
  model->teaching = std::make_shared<Teaching>(Teaching{std::move(taught)});
  model->teaching->taught.extend(*model);
  return model;
}

Fault open_file(const void* bytes, size_t size, TaughtFile& file) {
  if (bytes == nullptr && size > 0) return bad_argument("the bytes are NULL");
  Fault fault = file.open({static_cast<const uint8_t*>(bytes), size});
  if (fault.status == PP_DAMAGED) fault.cause = "is damaged (" + fault.cause + ")";
  return fault;
}

Fault read_lesson(const pp_lesson* given, Lesson& lesson, std::vector<Frame>& photos,
                  std::vector<TaughtPhoto::Original>& originals) {
  pp_lesson own{};
  if (given == nullptr || !read_sized(given, offsetof(pp_lesson, photo_names), own))
    return bad_argument("the lesson is NULL, or its size field is not set");
  lesson.name = own.name != nullptr ? own.name : "";
  if (const char* cause = check_name(lesson.name)) return bad_argument(cause);
  if (own.info != nullptr)
    if (const char* cause = check_info(lesson.info = own.info)) return bad_argument(cause);
  if (const Json location = Json::parse(lesson.info)["location"];
      location.is_array() && !location_of(location))
    return bad_argument(
        "the location is not a latitude from -90 to 90 and then a longitude from -180 to 180");
  if (own.photos == nullptr || own.photo_count < 1) return bad_argument("there is no photo");
  if (own.photo_count > kMaxTaughtPhotos) return bad_argument("a lesson has at most 256 photos");
  for (int i = 0; i < own.photo_count; ++i) {
    Request request;
    if (Fault fault = read_frame(own.photos[i], request)) return fault;
    photos.push_back(request.frame);
    const char* name = own.photo_names != nullptr ? own.photo_names[i] : nullptr;
    originals.push_back({request.full_width, request.full_height,
                         name != nullptr && check_name(name) == nullptr ? name : ""});
  }
  return {};
}

}  // namespace

// The nearest of a photo's synthetic views enlarges it by about a quarter.
int32_t pp_lesson_useful_side(void) { return kTaughtSide * 5 / 4; }

int32_t pp_place_number(const pp_model* model, const char* name) {
  for (int place = 0; name != nullptr && place < pp_place_count(model); ++place)
    if (model->names[place] == name) return place;
  return -1;
}

int32_t pp_place_taught_photos(const pp_model* model, int32_t place) {
  const char* name = pp_place_name(model, place);
  const TaughtPlace* own =
      name != nullptr && model->teaching ? model->teaching->taught.find(name) : nullptr;
  return own != nullptr ? own->photos : 0;
}

pp_status pp_model_with_taught(const pp_model* model, const void* bytes, size_t size,
                               pp_model** taught, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (taught != nullptr) *taught = nullptr;
    if (model == nullptr || taught == nullptr) return bad_argument("a model is NULL");
    TaughtFile file;
    if (Fault fault = open_file(bytes, size, file)) return fault;
    Taught known = taught_to(*model);
    known.catch_up(file.lessons);
    known.committed = file.committed;
    *taught = model_with(std::move(known)).release();
    return {};
  });
}

pp_status pp_teach(const pp_model* model, const pp_lesson* given, pp_model** taught,
                   const pp_learned** learned, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (taught != nullptr) *taught = nullptr;
    if (model == nullptr || taught == nullptr || learned == nullptr)
      return bad_argument("a model, or the place for what is learned, is NULL");
    Lesson lesson;
    std::vector<Frame> photos;
    std::vector<TaughtPhoto::Original> originals;
    if (Fault fault = read_lesson(given, lesson, photos, originals)) return fault;
    const Kernels& kernels = *available_kernels()[0];
    std::vector<Bytes> encoded;
    Workspace work;
    for (size_t i = 0; i < photos.size(); ++i) {
      TaughtPhoto photo =
          describe_taught(kernels, work, photos[i], model->extractor, model->network);
      photo.original = originals[i];
      encoded.push_back(encode(photo));
    }
    for (const Bytes& photo : encoded) lesson.photos.push_back(span_of(photo));

    Taught known = taught_to(*model);
    const Committed before = known.committed;
    known.learn(lesson);
    std::unique_ptr<pp_model> after = model_with(std::move(known));
    const int place = pp_place_number(after.get(), lesson.name.c_str());
    SelfTest test = [&] {
      Session session(*after, {}, kernels);
      return SelfTest(session, place, photos, 0);
    }();
    for (const int twin : test.twins) lesson.twins.push_back(after->names[twin]);
    lesson.quality = static_cast<int>(test.quality);
    Bytes bytes = encode(lesson);
    lesson.checksum = crc32(span_of(bytes));
    after->teaching->taught.close(lesson);
    if (!lesson.twins.empty()) after = model_with(after->teaching->taught);

    Teaching& own = *after->teaching;
    own.lesson = std::move(bytes);
    own.taught.committed = before.with(own.lesson.size(), lesson.checksum);
    if (own.taught.committed.size > kMaxTaughtBytes)
      return bad_argument("the taught places would fill over 1 GiB");
    own.header = own.taught.committed.header(kTaughtFile);
    const SelfTest& kept = own.test.emplace(std::move(test));
    own.learned = {sizeof own.learned, place,
                   kept.quality,       kept.quality < kWeakScore * model->settings.threshold,
                   kept.alike.data(),  static_cast<int32_t>(kept.alike.size()),
                   kept.twins.data(),  static_cast<int32_t>(kept.twins.size()),
                   own.lesson.data(),  own.lesson.size(),
                   before.size,        own.header.data()};
    *learned = &own.learned;
    *taught = after.release();
    return {};
  });
}

#ifndef __wasm__  // JavaScript keeps no cache, and a visitor downloads every byte
int32_t pp_model_uncached_photos(const pp_model* model) {
  return model != nullptr && model->teaching ? model->teaching->taught.unsaved_photos : 0;
}

pp_status pp_model_save_cache(const pp_model* model, pp_writer write, void* context,
                              pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (model == nullptr || write == nullptr) return bad_argument("the model or `write` is NULL");
    save_cache(taught_to(*model),
               [&](Span<uint8_t> part) { write(context, part.data, part.size); });
    return {};
  });
}

pp_status pp_model_with_cache(const pp_model* model, const void* bytes, size_t size,
                              pp_model** cached, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (cached != nullptr) *cached = nullptr;
    if (model == nullptr || cached == nullptr || (bytes == nullptr && size > 0))
      return bad_argument("a model or the bytes are NULL");
    Taught known(taught_to(*model).trained());
    if (!load_cache({static_cast<const uint8_t*>(bytes), size}, known))
      return damaged("the cache is damaged, or is for another model or cache version");
    *cached = model_with(std::move(known)).release();
    return {};
  });
}
#endif

pp_status pp_forget(void* bytes, size_t* size, const char* name, pp_error* error) {
  return guarded(error, [&]() -> Fault {
    if (size == nullptr || name == nullptr) return bad_argument("the size or the name is NULL");
    TaughtFile file;
    if (Fault fault = open_file(bytes, *size, file)) return fault;
    const size_t rest = file.without(name, static_cast<uint8_t*>(bytes));
    if (rest == file.bytes.size) return bad_argument("nothing was taught under that name");
    *size = rest;
    return {};
  });
}
