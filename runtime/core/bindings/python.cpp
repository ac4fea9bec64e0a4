// placeprint.h as the module placeprint._core. The engine runs with the GIL released.
#include <nanobind/stl/array.h>

#include "bindings/python_matches.h"
#include "bindings/python_model.h"
#include "enrol/calibration.h"

using namespace placeprint;

namespace {

using Pointing = std::pair<std::array<double, 4>, bool>;  // the camera, and `precise`
using Vicinity = std::optional<std::array<double, 3>>;

struct OpenSession {
  const OpenModel& model;
  nb::object vote, clock;
  std::optional<nb::python_error> raised;  // in a hook
  std::unique_ptr<pp_session, void (*)(pp_session*)> session{nullptr, pp_session_close};

  OpenSession(const OpenModel& own, nb::object voter, nb::object timer)
      : model(own), vote(std::move(voter)), clock(std::move(timer)) {
    const pp_hooks hooks{sizeof hooks, this,
                         clock.is_none() ? [](void*) { return now_ms(); } : ask_clock,
                         vote.is_none() ? nullptr : ask_vote};
    pp_session* opened;
    pp_error error;
    const pp_status status = pp_session_open(model.model.get(), &hooks, &opened, &error);
    session.reset(opened);
    finish(status, error);
  }

  void finish(pp_status status, const pp_error& error) {
    if (raised) throw *std::exchange(raised, std::nullopt);
    raise_unless_ok(status, error.message);
  }

  static double ask_clock(void* context) {
    OpenSession& self = *static_cast<OpenSession*>(context);
    nb::gil_scoped_acquire locked;
    try {
      return static_cast<double>(nb::float_(self.clock()));
    } catch (nb::python_error& error) {
      self.raised.emplace(std::move(error));
      return INFINITY;
    }
  }

  static int ask_vote(void* context, const float* profiles, size_t count, float* votes,
                      size_t places) {
    OpenSession& self = *static_cast<OpenSession*>(context);
    nb::gil_scoped_acquire locked;
    try {
      In<float> given;
      if (!nb::try_cast(self.vote(copy_of<float>(profiles, {1, count})), given) ||
          given.size() != places)
        return 1;
      std::copy_n(given.data(), places, votes);
      return 0;
    } catch (nb::python_error& error) {
      self.raised.emplace(std::move(error));
      return 1;
    }
  }

  // Runs `call` on a frame and its options.
  template <typename Call>
  void ask(const Pixels& pixels, std::pair<int, int> size, double budget_ms, double min_confidence,
           const std::optional<In<int32_t>>& only, const Vicinity& vicinity, bool no_rivals,
           const Pointing& pointing, Call call) {
    const pp_frame frame = public_frame(pixels, size);
    const int32_t none = 0;
    const auto& [camera, precise] = pointing;
    const auto [latitude, longitude, radius_m] = vicinity.value_or(std::array<double, 3>{});
    const pp_vicinity circle{latitude, longitude, radius_m};
    const pp_options options{sizeof options,
                             budget_ms,
                             min_confidence,
                             !only              ? nullptr
                             : only->size() > 0 ? only->data()
                                                : &none,
                             only ? static_cast<int32_t>(only->size()) : 0,
                             vicinity ? &circle : nullptr,
                             no_rivals,
                             camera[0],
                             camera[1],
                             camera[2],
                             camera[3],
                             precise};
    pp_error error;
    pp_status status;
    {
      Unlocked unlocked;
      status = call(&frame, &options, &error);
    }
    finish(status, error);
  }

  nb::tuple recognize(const Pixels& pixels, std::pair<int, int> size, double budget_ms,
                      double min_confidence, const std::optional<In<int32_t>>& only,
                      const Vicinity& vicinity, bool no_rivals, const Pointing& pointing) {
    const pp_result* result;
    ask(pixels, size, budget_ms, min_confidence, only, vicinity, no_rivals, pointing,
        [&](auto frame, auto options, auto error) {
          return pp_recognize(session.get(), frame, options, &result, error);
        });
    return fields_of(*result);
  }

  nb::tuple self_test(int place, const std::vector<Pixels>& photos, uint64_t seed) {
    if (place < 0 || place >= model.model->places() || photos.empty())
      require("there is no such place, or no photo");
    std::vector<Frame> frames;
    for (const Pixels& pixels : photos)
      require(check(frames.emplace_back(frame_of(pixels)), {1, 1, 1}));
    const SelfTest test = (Unlocked(), SelfTest(*session, place, frames, seed));
    finish(PP_OK, {});
    return nb::make_tuple(test.quality, test.alike, test.twins);
  }

  void start_watch(double hold) {
    pp_error error;
    finish(pp_watch_start(session.get(), hold, &error), error);
  }

  nb::tuple watch(const Pixels& pixels, std::pair<int, int> size, double budget_ms,
                  double min_confidence, const std::optional<In<int32_t>>& only,
                  const Vicinity& vicinity, bool no_rivals, const Pointing& pointing,
                  double seconds) {
    const pp_sighting* seen;
    ask(pixels, size, budget_ms, min_confidence, only, vicinity, no_rivals, pointing,
        [&](auto frame, auto options, auto error) {
          return pp_watch(session.get(), frame, seconds, options, &seen, error);
        });
    return nb::make_tuple(fields_of(*seen->result), fields_of(*seen));
  }

  nb::tuple watch_result(int place, double confidence, bool undecided, int inliers,
                         const std::vector<std::pair<int, float>>& scores, double least,
                         double seconds) {
    std::vector<pp_candidate> candidates;
    for (const auto& [other, score] : scores) candidates.push_back({other, score});
    pp_result result{};
    result.size = sizeof result, result.place = place, result.confidence = confidence;
    result.reason = place >= 0 ? PP_MATCHED : undecided ? PP_AMBIGUOUS : PP_UNKNOWN;
    result.inlier_count = inliers;
    result.candidates = candidates.data(),
    result.candidate_count = static_cast<int32_t>(candidates.size());
    const pp_sighting* seen;
    pp_error error;
    finish(pp_watch_min_confidence(session.get(), least, &error), error);
    finish(pp_watch_result(session.get(), &result, seconds, &seen, &error), error);
    return fields_of(*seen);
  }

  static nb::tuple fields_of(const pp_sighting& seen) {
    return nb::make_tuple(seen.place, seen.confidence, seen.tracked != 0);
  }

  nb::tuple fields_of(const pp_result& r) const {
    nb::list candidates, shortlist, cut;
    nb::dict timings;
    for (int i = 0; i < r.candidate_count; ++i)
      candidates.append(nb::make_tuple(model.names[r.candidates[i].place], r.candidates[i].score));
    for (int i = 0; i < r.shortlist_count; ++i) shortlist.append(model.names[r.shortlist[i]]);
    for (int i = 0; i < PP_CUTS; ++i)
      if (r.cut >> i & 1) cut.append(pp_cut_name(i));
    for (int i = 0; i < PP_STAGES; ++i) timings[pp_stage_name(i)] = r.timings_ms[i];
    return nb::make_tuple(r.place, pp_reason_name(r.reason), r.confidence, candidates, shortlist,
                          timings, cut, r.keypoints, matches_of(r), r.mirrored != 0,
                          copy_of<double>(reinterpret_cast<const float*>(r.inliers),
                                          {static_cast<size_t>(r.inlier_count), 2}));
  }
};

}  // namespace

NB_MODULE(_core, m) {
  nb::set_leak_warnings(false);
  m.attr("FORMAT") = kFormat;
  m.attr("EXTRACTOR") = kExtractor;
  m.attr("TOO_NEW") = static_cast<int>(PP_TOO_NEW);
  m.def("now_ms", now_ms);

  nb::class_<OpenModel>(m, "Model")
      .def(nb::init<nb::bytes>())
      .def_prop_ro("names", [](const OpenModel& self) { return nb::tuple(self.names); })
      .def_prop_ro("useful_side",
                   [](const OpenModel& self) { return pp_model_useful_side(self.model.get()); })
      .def_prop_ro("defaults",
                   [](const OpenModel& self) {
                     pp_options options{};
                     options.size = sizeof options;
                     pp_default_options(self.model.get(), &options);
                     return std::pair(options.budget_ms, options.min_confidence);
                   })
      .def("info",
           [](const OpenModel& self, int place) {
             const char* info = pp_place_info(self.model.get(), place);
             if (info == nullptr) throw nb::index_error();
             return info;
           })
      .def("twins", [](const OpenModel& self) { return self.model->twins; })
      .def("manifest",
           [](const OpenModel& self) { return std::string(self.model->file.manifest().raw()); })
      .def("array_bytes",
           [](const OpenModel& self, const char* name) { return self.model->file.bytes_of(name); })
      .def("counts",
           [](const OpenModel& self) {
             const Library& library = self.model->library;
             std::vector<int> keypoints, views;
             for (int place = 0; place < library.trained_places(); ++place) {
               keypoints.push_back(library[place].keypoints());
               views.push_back(library.place_photos[place + 1] - library.place_photos[place]);
             }
             return std::pair(keypoints, views);
           })
      .def("trees", [](const OpenModel& self) {
        size_t size;
        const void* onnx = pp_model_trees(self.model.get(), &size);
        return nb::bytes(size > 0 ? onnx : "", size);
      });

  nb::class_<OpenSession>(m, "Session")
      .def(nb::init<const OpenModel&, nb::object, nb::object>(), "model"_a, "vote"_a = nb::none(),
           "clock"_a = nb::none(), nb::keep_alive<1, 2>())
      .def("recognize", &OpenSession::recognize, "pixels"_a.noconvert(), "size"_a, "budget_ms"_a,
           "min_confidence"_a, "only"_a = nb::none(), "vicinity"_a = nb::none(),
           "no_rivals"_a = false, "pointing"_a = Pointing{})
      .def("self_test", &OpenSession::self_test)
      .def("start_watch", &OpenSession::start_watch)
      .def("watch", &OpenSession::watch, "pixels"_a.noconvert(), "size"_a, "budget_ms"_a,
           "min_confidence"_a, "only"_a.none(), "vicinity"_a.none(), "no_rivals"_a, "pointing"_a,
           "seconds"_a)
      .def("watch_result", &OpenSession::watch_result)
      .def("cues",
           [](const OpenSession& self) {
             const Cues& cues = self.session->level_pass().cues;
             return std::pair(cues.similarity, cues.votes);
           })
      .def("candidates", [](const OpenSession& self) {
        nb::list rows;
        for (const Candidate& one : self.session->candidates())
          rows.append(
              nb::make_tuple(one.place, one.evidence,
                             copy_of<float>(one.measurements.data(), {one.measurements.size()})));
        return rows;
      });
  bind_decision(m);
  bind_enrolment(m);
  bind_kernels(m);
  bind_network(m);
  bind_teaching(m);
  bind_maps(m);
}
