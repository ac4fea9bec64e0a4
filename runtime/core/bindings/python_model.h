// A model as Python holds it, and the calls of placeprint.h as Python makes them.
#pragma once

#include <nanobind/stl/array.h>

#include <chrono>

#include "api/api.h"
#include "bindings/python.h"

namespace placeprint {

inline double now_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(steady_clock::now().time_since_epoch()).count();
}

// A ValueError whose arguments are the cause and the status.
inline void raise_unless_ok(pp_status status, const char* cause) {
  if (status == PP_OK) return;
  if (status == PP_NO_MEMORY) throw std::bad_alloc();
  PyErr_SetObject(PyExc_ValueError, nb::make_tuple(nb::str(cause), static_cast<int>(status)).ptr());
  throw nb::python_error();
}

// A file name that is no UTF-8 has lone surrogates in it.
inline nb::object text_of(const char* text) {
  PyObject* decoded =
      PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "surrogatepass");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal(decoded);
}

template <typename Call>
void call_unlocked(Call call) {
  pp_error error;
  const pp_status status = [&] {
    Unlocked unlocked;
    return call(&error);
  }();
  raise_unless_ok(status, error.message);
}

inline pp_frame public_frame(const Pixels& pixels, std::pair<int, int> size) {
  const Frame own = frame_of(pixels);
  return {sizeof(pp_frame),
          own.pixels,
          own.width,
          own.height,
          own.channels,
          own.row_stride,
          own.pixel_stride,
          own.channel_stride,
          size.first,
          size.second,
          0};
}

struct OpenModel {
  nb::bytes data;
  nb::object trained;  // if this one has taught places too
  std::unique_ptr<pp_model, void (*)(pp_model*)> model{nullptr, pp_model_close};
  nb::list names;

  explicit OpenModel(nb::bytes bytes) : data(std::move(bytes)) {
    pp_model* opened;
    pp_error error;
    raise_unless_ok(pp_model_open(data.c_str(), data.size(), &opened, &error), error.message);
    hold(opened);
  }
  OpenModel(pp_model* made, nb::object origin) : trained(std::move(origin)) { hold(made); }

  void hold(pp_model* opened) {
    model.reset(opened);
    for (int place = 0; place < pp_place_count(opened); ++place)
      names.append(text_of(pp_place_name(opened, place)));
  }
};

void bind_decision(nb::module_& m);
void bind_enrolment(nb::module_& m);
void bind_teaching(nb::module_& m);
void bind_maps(nb::module_& m);

}  // namespace placeprint
