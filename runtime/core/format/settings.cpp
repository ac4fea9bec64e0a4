#include "format/settings.h"

#include <cmath>

namespace placeprint {
namespace {

// Reads an object's values, and remembers the first that is missing or out of range.
struct Reader {
  Json json;
  Fault& fault;

  void require(bool valid, const char* name) const {
    if (!valid && !fault) fault = damaged("the setting " + std::string(name) + " is out of range");
  }
  double real(const char* name, double low = 0, double high = 1e9) const {
    const double value = json[name].number();
    require(value >= low && value <= high, name);
    return fault ? low : value;
  }
  int whole(const char* name, int low, int high) const {
    const double value = real(name, low, high);
    require(value == std::floor(value), name);
    return static_cast<int>(value);
  }
};

Rung read_rung(const Reader& own, int format) {
  Rung rung;
  rung.keypoints = own.whole("keypoints", 1, 4096);
  rung.screened = own.whole("screened", 0, 256);
  rung.places = own.whole("places", 1, 256);
  rung.margin = own.whole("margin", 0, 256);
  rung.probes = own.whole("probes", 1, kMaxProbes);
  rung.coarse = own.json["coarse"].is_true();
  rung.guided = own.json["guided"].is_true();
  if (own.json["own_angles"].is_true()) rung.aspects.push_back({Aspect::kOwnAngle});
  rung.vote = own.json["vote"].is_true();
  for (const Json turn : own.json["turns"]) {
    own.require(turn.number() >= 0 && turn.number() < 360 && rung.aspects.size() < 24, "turns");
    if (own.fault) break;
    const int steps = static_cast<int>(turn.number() * kTurn / 360 + 0.5) % kTurn;
    rung.aspects.push_back({steps % (kTurn / 4), steps / (kTurn / 4), false});
  }
  if (own.json["mirror"].is_true()) rung.aspects.push_back({0, 0, true});
  rung.trial_keypoints = own.whole("trial_keypoints", 0, 4096);
  rung.zoom = own.real("zoom", 1, 16);
  rung.x = own.real("x", 0, 1);
  rung.y = own.real("y", 0, 1);
  if (format == 2) return rung;
  rung.network = own.json["network"].is_true();
  rung.likely = own.real("likely", 0, 1);
  rung.sure = own.real("sure", 0, 1);
  return rung;
}

// Format 2 says in evidence when to take a rung and when to stop. It gets today's probabilities.
void set_probabilities(Settings& settings) {
  bool deep = false;
  for (Rung& rung : settings.rungs) {
    const bool rough = !rung.aspects.empty() && rung.aspects[0].angle == Aspect::kOwnAngle;
    deep |= rung.screened > 0;
    rung.likely = rung.guided ? kLikely : 0;
    rung.sure = rough ? 1 : deep ? settings.min_confidence : kSure;
  }
}

// Format 1 has two passes in place of rungs.
void read_passes(const Reader& own, Settings& settings) {
  Rung quick;
  quick.keypoints = quick.trial_keypoints = own.whole("quick_keypoints", 1, 4096);
  quick.places = own.whole("quick_places", 1, 256);
  quick.margin = own.whole("margin", 0, 256);
  quick.probes = 128;
  quick.sure = kSure;
  Rung deep = quick;
  quick.vote = true;
  deep.keypoints = own.whole("deep_keypoints", 1, 4096);
  deep.screened = own.whole("deep_places", 1, 256);
  settings.rungs = {quick, deep};
}

}  // namespace

Fault Settings::read(Json json, int format) {
  Fault fault;
  const Reader own{json, fault};
  side = own.whole("side", 32, 2048);
  enlargement = own.real("enlargement", 1, 8);
  least_side = own.whole("least_side", 0, 1 << 16);
  least_keypoints = own.whole("least_keypoints", 1, 4096);
  screening_margin = own.whole("screening_margin", 0, 256);
  assignments = own.whole("assignments", 1, 8);
  tree_weight = own.real("tree_weight", 0, 1000);
  threshold = own.real("threshold", 1e-3);
  min_confidence = own.real("min_confidence", 0, 1);
  budget_ms = own.real("budget_ms");
  if (format == 1) {
    read_passes(own, *this);
    return fault;
  }
  for (const Json rung : json["rungs"])
    if (rungs.size() <= 32) rungs.push_back(read_rung({rung, fault}, format));
  if (format == 2) set_probabilities(*this);
  own.require(!rungs.empty() && rungs.size() <= 32 && !rungs[0].network, "rungs");
  return fault;
}

}  // namespace placeprint
