// What the parts of the Python module share.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>

#include "kernels/kernels.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace placeprint {

template <typename T, typename... Shape>
using In = nb::ndarray<const T, nb::c_contig, nb::device::cpu, Shape...>;
template <typename T>
using Out = nb::ndarray<nb::numpy, T>;
using Pixels = nb::ndarray<const uint8_t, nb::device::cpu>;
using Unlocked = nb::gil_scoped_release;

template <typename T>
Out<T> allocate(std::initializer_list<size_t> shape) {
  size_t size = 1;
  for (const size_t extent : shape) size *= extent;
  T* data = new T[size + 1];
  return Out<T>(data, shape,
                nb::capsule(data, [](void* p) noexcept { delete[] static_cast<T*>(p); }));
}

template <typename T, typename From>
Out<T> copy_of(const From* data, std::initializer_list<size_t> shape) {
  Out<T> array = allocate<T>(shape);
  std::copy_n(data, array.size(), array.data());
  return array;
}

inline void require(const char* fault) {
  if (fault != nullptr) throw nb::value_error(fault);
}

using Projected = In<int8_t, nb::shape<-1, kDimensions>>;
using Keypoints = In<float, nb::shape<-1, 4>>;

inline Span<Keypoint> checked(const Keypoints& keypoints) {
  for (size_t i = 0; i < keypoints.size(); ++i)
    if (!(std::fabs(keypoints.data()[i]) < 1e6f)) require("a keypoint is out of range");
  return {reinterpret_cast<const Keypoint*>(keypoints.data()), keypoints.shape(0)};
}

inline Frame frame_of(const Pixels& pixels) {
  const bool colour = pixels.ndim() == 3;
  if (pixels.ndim() != 2 && !colour) require("a frame has two or three axes");
  const auto extent = [&](int axis) {
    return static_cast<int>(std::min<size_t>(pixels.shape(axis), kMaxSide + 1));
  };
  // In grey the last stride means nothing, and 1 keeps an array of one repeated byte from looking
  // like a packed one.
  const ptrdiff_t rows = pixels.stride(0), columns = pixels.stride(1),
                  channels = colour ? pixels.stride(2) : 1;
  const bool one_byte = rows == 0 && columns == 0 && channels == 0;
  return {pixels.data(),
          extent(1),
          extent(0),
          colour && !one_byte ? extent(2) : 1,
          rows,
          columns,
          one_byte ? 1 : channels};
}

inline const Kernels& kernels_named(const std::optional<std::string>& name) {
  for (const Kernels* kernels : available_kernels())
    if (!name || *name == kernels->name) return *kernels;
  throw nb::value_error("this processor has no such SIMD path");
}

// The kernels one by one, for the trainer and the tests.
void bind_kernels(nb::module_& m);
void bind_network(nb::module_& m);

}  // namespace placeprint
