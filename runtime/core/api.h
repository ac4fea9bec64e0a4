// What lies behind the handles of placeprint.h. Only the trainer's binding looks inside.
#pragma once

#include "engine/session.h"
#include "video/watch.h"

struct pp_model : placeprint::Model {};

struct pp_session : placeprint::Session {
  using Session::Session;
  placeprint::Watch watch{*this};
};
