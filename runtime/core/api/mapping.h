// What lies behind a map's handle. Only the binding for fitting looks inside.
#pragma once

#include "api/api.h"
#include "map/map.h"

struct pp_map : placeprint::Map {
  using Map::Map;
};
