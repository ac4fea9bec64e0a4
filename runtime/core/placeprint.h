/* placeprint: names a particular place in a camera frame, offline and within a fixed time.
 *
 * Open a model from its bytes, open a session on it for each thread or camera, and hand the
 * session frames. The library does no I/O, keeps no globals, and lets no exception out.
 *
 * A struct that the caller fills starts with its own size, so that it can gain fields: zero it,
 * set `size`, and then the fields that you need. One that the library fills only grows at its end.
 */
#ifndef PLACEPRINT_H
#define PLACEPRINT_H

#include <stddef.h>
#include <stdint.h>

/* A Windows DLL gets its exports from a list that its build makes of the PP_API lines. */
#ifndef PP_API
#if defined(__GNUC__) && !defined(_WIN32)
#define PP_API __attribute__((visibility("default")))
#else
#define PP_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum pp_status {
  PP_OK,
  PP_NOT_A_MODEL, /* the bytes are of another kind */
  PP_DAMAGED,     /* they are cut, altered or malformed */
  PP_TOO_NEW,     /* they need a later placeprint */
  PP_BAD_ARGUMENT,
  PP_NO_MEMORY,
  PP_VOTE_FAILED /* the caller's vote returned an error */
} pp_status;

/* Filled by a call that fails, with the cause. Every call takes NULL in its place. */
typedef struct pp_error {
  char message[256];
} pp_error;

/* ---- A model: immutable, so any number of threads can share it ---- */

typedef struct pp_model pp_model;

/* Checks the bytes and uses them in place. They must be aligned to 8 bytes, as malloc's are, and
 * stay unchanged until the model is closed. */
PP_API pp_status pp_model_open(const void* bytes, size_t size, pp_model** model, pp_error* error);
/* The stock vocabulary: a model with no places, from which teaching and maps can start. */
PP_API pp_status pp_model_open_stock(pp_model** model, pp_error* error);
/* Close its sessions first. */
PP_API void pp_model_close(pp_model* model);

/* Places are numbered from 0. Their strings are UTF-8, and NULL for a number out of range. */
PP_API int32_t pp_place_count(const pp_model* model);
PP_API const char* pp_place_name(const pp_model* model, int32_t place);
/* Its place.toml, as a JSON object. */
PP_API const char* pp_place_info(const pp_model* model, int32_t place);

/* The long side in pixels that a decoder should keep: a larger frame shows no more. */
PP_API int32_t pp_model_useful_side(const pp_model* model);
/* The trees as an ONNX model, for a caller that runs them itself. NULL if they have no weight. */
PP_API const void* pp_model_trees(const pp_model* model, size_t* size);

/* ---- A session: the workspace and the measured speeds. One thread uses it at a time ---- */

typedef struct pp_session pp_session;

typedef struct pp_hooks {
  size_t size;
  void* context; /* passed to each hook */
  /* Milliseconds that never go back. Without a clock there are no deadlines and no timings. */
  double (*clock)(void* context);
  /* Optional: runs the trees instead of the library, and returns 0. */
  int (*vote)(void* context, const float* profiles, size_t profile_count, float* votes,
              size_t place_count);
} pp_hooks;

/* With a clock, this runs a small synthetic frame to measure its speed. `hooks` may be NULL. */
PP_API pp_status pp_session_open(const pp_model* model, const pp_hooks* hooks, pp_session** session,
                                 pp_error* error);
PP_API void pp_session_close(pp_session* session);

/* ---- A frame in ---- */

/* 8-bit pixels, read in place. For YUV, pass the Y plane as grey. For BGR, point `pixels` at the
 * first red byte and set `channel_stride` to -1. */
typedef struct pp_frame {
  size_t size;
  const uint8_t* pixels;
  int32_t width, height; /* 1 to 65,536 */
  int32_t channels;      /* 1 for grey, 3 for red, green and blue */
  /* In bytes. They may be negative. If all three are 0, the pixels are packed. */
  ptrdiff_t row_stride, pixel_stride, channel_stride;
  /* If the pixels were shrunk from a larger picture, its size. Positions then refer to it. */
  int32_t full_width, full_height;
  /* The degrees clockwise that turn the picture upright, as phones report them: a multiple of 90.
   * The fields above describe it as it is stored. Positions and the camera refer to it upright. */
  int32_t rotation;
} pp_frame;

/* A circle on the Earth, in degrees north and east. */
typedef struct pp_vicinity {
  double latitude, longitude, radius_m;
} pp_vicinity;

typedef struct pp_options {
  size_t size;
  double budget_ms;      /* from the call to its return: 0 or more, or INFINITY */
  double min_confidence; /* the least that names a place: 0 to 1 */
  /* If not NULL, only these places can be named. */
  const int32_t* only;
  int32_t only_count;
  /* If not NULL, a place whose info has a `location` outside it cannot be named. */
  const pp_vicinity* vicinity;
  /* By default, a place that is left out is still verified, so that its frames do not get a
   * look-alike's name. With 1, it is as if the model lacked it, which is useful for measuring how a
   * model treats unknown places. */
  int32_t no_rivals;
  /* The camera, in the frame's pixels, for poses. With no focal length there are none. Without
   * `focal_y` pixels are square, and with a centre of (0, 0) the frame's middle is taken. */
  double focal_x, focal_y, centre_x, centre_y;
  /* With 1, outlines are refined on all of a photo's keypoints. An easy frame then takes several
   * times as long.
   */
  int32_t precise;
} pp_options;

/* Fills `options`, whose `size` must be set, with the model's defaults. Start from these. */
PP_API void pp_default_options(const pp_model* model, pp_options* options);

/* ---- A result out ---- */

typedef enum pp_reason {
  PP_MATCHED,
  PP_UNKNOWN,
  PP_AMBIGUOUS,
  PP_TOO_FEW_KEYPOINTS,
  PP_OUT_OF_TIME
} pp_reason;

/* What a budget can take away: bits of `cut`. */
typedef enum pp_cut { PP_CUT_RESOLUTION, PP_CUT_KEYPOINTS, PP_CUT_PLACES, PP_CUTS } pp_cut;

typedef enum pp_stage {
  PP_SHRINK,
  PP_DETECT,
  PP_DESCRIBE,
  PP_SHORTLIST,
  PP_VERIFY,
  PP_DECIDE,
  PP_TOTAL,
  PP_STAGES
} pp_stage;

/* Such as "out_of_time", "resolution" and "shrink". NULL for a number out of range. */
PP_API const char* pp_reason_name(int32_t reason);
PP_API const char* pp_cut_name(int32_t cut);
PP_API const char* pp_stage_name(int32_t stage);

/* In the frame's pixels, with (0, 0) at the centre of the first. */
typedef struct pp_point {
  float x, y;
} pp_point;

typedef struct pp_candidate {
  int32_t place;
  float score; /* rises with its probability: the model's threshold at 0.9, and 0 if unverified */
} pp_candidate;

/* One of the [[spots]] of a place's place.toml, counted from 0, where the frame shows it. */
typedef struct pp_spot {
  int32_t index;
  pp_point at;
} pp_spot;

/* As OpenCV's: a point X of the place lies at rotation * X + translation before the camera. X is in
 * metres from the place's middle, with x to the right, y down and z into it. */
typedef struct pp_pose {
  double rotation[9]; /* row by row */
  double translation[3], distance;
} pp_pose;

/* A place that the frame shows, and where. */
typedef struct pp_match {
  int32_t place;
  double confidence;
  const char* photo;        /* the name of the photo that matched, or NULL if it has none */
  const double* homography; /* 3 rows of 3, from that photo's pixels to the frame's; NULL with it */
  pp_point outline[4];      /* its outer corners, clockwise from its top left */
  const pp_spot* spots;
  int32_t spot_count;
  const pp_pose* pose; /* or NULL: it needs the place's width, and a focal length */
} pp_match;

typedef struct pp_result {
  size_t size;
  int32_t place;                  /* or -1 */
  int32_t reason;                 /* a pp_reason */
  double confidence;              /* from 0 to 1, that the first candidate is right */
  uint32_t cut;                   /* 1 << each pp_cut */
  int32_t keypoints;              /* described */
  int32_t mirrored;               /* 1 if the named place is seen as in a mirror */
  const pp_candidate* candidates; /* best first, even with no place */
  int32_t candidate_count;
  const int32_t* shortlist; /* places as ranked before verification */
  int32_t shortlist_count;
  const pp_point* inliers; /* the keypoints that agree with the first candidate */
  int32_t inlier_count;
  const pp_point* outline;        /* the matched photo's four outer corners, or NULL */
  const double* timings_ms;       /* for each pp_stage */
  const pp_match* const* matches; /* every place that is named, with `place` first */
  int32_t match_count;
} pp_result;

/* The result belongs to the session, and lasts until its next call. `options` may be NULL. */
PP_API pp_status pp_recognize(pp_session* session, const pp_frame* frame, const pp_options* options,
                              const pp_result** result, pp_error* error);

/* ---- Video: a session follows one camera ---- */

typedef struct pp_sighting {
  size_t size;
  int32_t place; /* to show, or -1: this frame's, or what the last frames add up to, or one held */
  double confidence;       /* in that place */
  int32_t changed;         /* 1 if it is not the last frame's */
  int32_t tracked;         /* 1 if the frame was only tracked, with no search among the places */
  const pp_result* result; /* what was recognized or tracked in this very frame */
} pp_sighting;

/* Forgets all earlier frames. A place then stays shown for `hold_seconds` after it was last seen.
 * Until this is called, that is 2. */
PP_API pp_status pp_watch_start(pp_session* session, double hold_seconds, pp_error* error);
/* Takes the next frame. If `seconds` go back, another video has begun. The sighting belongs to the
 * session, and lasts until its next call. */
PP_API pp_status pp_watch(pp_session* session, const pp_frame* frame, double seconds,
                          const pp_options* options, const pp_sighting** sighting, pp_error* error);
/* The same for a frame that was recognized elsewhere, so with no tracking. Of the result, this
 * reads the place, the reason, the confidence, the candidates and the count of inliers. */
PP_API pp_status pp_watch_result(pp_session* session, const pp_result* result, double seconds,
                                 const pp_sighting** sighting, pp_error* error);
/* Tells `pp_watch_result` the least confidence of those results, if it is not the model's. */
PP_API pp_status pp_watch_min_confidence(pp_session* session, double min_confidence,
                                         pp_error* error);

/* ---- Teaching: the caller keeps a file of taught places, which suits any model ----
 *
 * A model never changes. These calls make a new one, which has the taught places after the trained
 * ones. Open sessions on it, and close the old one when its sessions are done. Only the model that
 * `pp_model_open` gave must stay open for as long as those made from it. */

/* A model with the trained places of `model` and the taught places in a file's bytes. Any that
 * `model` was taught before are replaced, but lessons that it has already learned load quickly. The
 * bytes are not kept. */
PP_API pp_status pp_model_with_taught(const pp_model* model, const void* bytes, size_t size,
                                      pp_model** taught, pp_error* error);

typedef struct pp_lesson {
  size_t size;
  const char* name; /* UTF-8, up to 255 bytes. A known place gains views */
  const char* info; /* a JSON object whose keys join the place's, or NULL */
  const pp_frame* const* photos;
  int32_t photo_count; /* up to 256 */
  /* For results, and for `photo` in the info. Any may be NULL, as may the list. A photo without a
   * name is called "#1", "#2" and so on, counted through all the place's lessons. */
  const char* const* photo_names;
} pp_lesson;

/* A lesson's photo may be shrunk to this long side first, at no loss. */
PP_API int32_t pp_lesson_useful_side(void);

#define PP_TAUGHT_HEADER 32

typedef struct pp_learned {
  size_t size;
  int32_t place;
  float quality;        /* its score in off-centre, tilted synthetic views */
  int32_t plain;        /* 1 if that is too little for it to be named reliably */
  const int32_t* alike; /* places that it can be confused with */
  int32_t alike_count;
  const int32_t* twins; /* those of them that it cannot be told from */
  int32_t twin_count;
  /* To save the lesson, write `bytes` at `offset` in the file and flush them, and then write the
   * PP_TAUGHT_HEADER bytes of `header` at its start. Until then the file reads as before. If there
   * is no file yet, it is the header and then the bytes. */
  const void* bytes;
  size_t byte_count, offset;
  const void* header;
} pp_learned;

/* Makes a model with one more lesson than `model`. `*learned` belongs to that new model. */
PP_API pp_status pp_teach(const pp_model* model, const pp_lesson* lesson, pp_model** taught,
                          const pp_learned** learned, pp_error* error);
/* Drops a name's lessons from a file's bytes, in place, and lowers `size`. Delete any cache too,
 * since it still holds the place. */
PP_API pp_status pp_forget(void* bytes, size_t* size, const char* name, pp_error* error);

/* Loading learns each photo again, which takes some milliseconds. A cache saves that: load it, and
 * hand the model that it gives to `pp_model_with_taught`, which learns only what has changed.
 * A cache that is refused can be deleted, and nothing is lost. */
PP_API pp_status pp_model_with_cache(const pp_model* model, const void* bytes, size_t size,
                                     pp_model** cached, pp_error* error);
/* Calls `write` with each part of a cache in turn, so that the whole is never in memory. */
typedef void (*pp_writer)(void* context, const void* bytes, size_t size);
PP_API pp_status pp_model_save_cache(const pp_model* model, pp_writer write, void* context,
                                     pp_error* error);
/* How many photos were learned or dropped since its cache was loaded, or in all if none was. */
PP_API int32_t pp_model_uncached_photos(const pp_model* model);

/* A place's number, or -1; and how many photos it has been taught. */
PP_API int32_t pp_place_number(const pp_model* model, const char* name);
PP_API int32_t pp_place_taught_photos(const pp_model* model, int32_t place);

/* ---- A map: it grows as the camera moves, and tells where the camera has been before ----
 *
 * One thread uses it at a time. What a call hands back lasts until the map's next call. Keyframes
 * are numbered from 0 as they are added, and a number is never used again. */

typedef struct pp_map pp_map;

#define PP_MAX_KEYFRAMES 25000

/* An empty one. `stock` is from `pp_model_open_stock`, and must stay open for as long. */
PP_API pp_status pp_map_open(const pp_model* stock, const pp_hooks* hooks, pp_map** map,
                             pp_error* error);
PP_API void pp_map_close(pp_map* map);
/* When a further keyframe would make more than so many, the most redundant unnamed ones go. */
PP_API pp_status pp_map_limit(pp_map* map, int32_t keyframes, pp_error* error);

/* An earlier keyframe that the frame shows again. */
typedef struct pp_loop {
  size_t size;
  int32_t keyframe;
  double confidence;
  /* Pairs of the same things, in the frame's pixels and in those of the keyframe. */
  const pp_point *points, *keyframe_points;
  int32_t point_count;
} pp_loop;

typedef struct pp_map_sighting {
  size_t size;
  int32_t keyframe;    /* that the frame has become, or -1 */
  const pp_loop* loop; /* or NULL */
  int32_t named;       /* a named keyframe that the frame shows, however recent, or -1 */
} pp_map_sighting;

/* Takes the camera's next frame, and with `add` makes it a keyframe if the view has moved on. A
 * loop is never to a keyframe of the last moments. If `seconds` go back, another walk has begun.
 * Of the options, which may be NULL, this reads the budget and the least confidence. */
PP_API pp_status pp_map_see(pp_map* map, const pp_frame* frame, double seconds, int32_t add,
                            const pp_options* options, const pp_map_sighting** sighting,
                            pp_error* error);
/* One frame by itself. A loop is to a keyframe under the number `before`, such as INT32_MAX. */
PP_API pp_status pp_map_query(pp_map* map, const pp_frame* frame, int32_t before,
                              const pp_options* options, const pp_map_sighting** sighting,
                              pp_error* error);
/* Makes the frame a keyframe, whatever it shows. */
PP_API pp_status pp_map_add(pp_map* map, const pp_frame* frame, int32_t* keyframe, pp_error* error);
/* How many keyframes there are. Their numbers go to `numbers`, as far as it has room. */
PP_API int32_t pp_map_keyframes(const pp_map* map, int32_t* numbers, int32_t room);

/* The name and the info are as a lesson's, and replace any earlier ones. NULL takes them away. */
PP_API pp_status pp_map_set_name(pp_map* map, int32_t keyframe, const char* name, const char* info,
                                 pp_error* error);
/* Each is NULL if the keyframe has no name. */
PP_API const char* pp_map_name(const pp_map* map, int32_t keyframe);
PP_API const char* pp_map_info(const pp_map* map, int32_t keyframe);

/* Makes the map what its file holds, and drops what is unsaved. Give the file's bytes in pieces:
 * first from offset 0, with at least PP_TAUGHT_HEADER, and then from `next`, until that is 0. If
 * the file has only grown since it was last loaded or saved, only its new end is asked for. */
PP_API pp_status pp_map_load(pp_map* map, size_t offset, const void* bytes, size_t size,
                             size_t* next, pp_error* error);

typedef struct pp_piece {
  const void* bytes;
  size_t size;
} pp_piece;

/* Write the pieces from `offset` on and flush them, and then write the PP_TAUGHT_HEADER bytes of
 * `header` at the start. If `offset` is PP_TAUGHT_HEADER, make a new file and rename it. */
typedef struct pp_change {
  size_t size;
  size_t offset;
  const pp_piece* pieces;
  int32_t piece_count;
  const void* header;
} pp_change;

/* What the file lacks, or NULL if it is up to date. Once that is written, call `pp_map_saved`. */
PP_API pp_status pp_map_unsaved(pp_map* map, const pp_change** change, pp_error* error);
PP_API void pp_map_saved(pp_map* map);

#ifdef __cplusplus
}
#endif
#endif
